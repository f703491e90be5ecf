const form = document.querySelector(".filters");

// Keeps empty fields out of the address, so that it is short enough to read and to share.
form.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
});

// Exports, tabs and saving take the filter as the form shows it, whether or not Search has been pressed.
function follow() {
  const query = new URLSearchParams(new FormData(form));
  for (const element of document.querySelectorAll("[data-follows]")) {
    const attribute = element.dataset.follows;
    const path = element.getAttribute(attribute).split("?")[0];
    element.setAttribute(attribute, attribute === "value" ? query : `${path}?${query}`);
  }
}

form.addEventListener("input", follow);
// Going back restores what had been typed, with no input event.
addEventListener("pageshow", () => performance.getEntriesByType("navigation")[0]?.type === "navigate" || follow());

// On a phone, empty fields would push the results off the screen.
const fields = form.querySelector("details");
fields.open = !matchMedia("(max-width: 48rem)").matches || [...fields.querySelectorAll("[name]")].some(({ value }) => value);
