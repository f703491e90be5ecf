const form = document.querySelector(".filters");

// Keeps empty fields out of the address, so that it is short enough to read and to share.
form.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
});

// On a phone, empty fields would push the results off the screen.
const fields = form.querySelector("details");
fields.open = !matchMedia("(max-width: 48rem)").matches || [...fields.querySelectorAll("[name]")].some(({ value }) => value);
