// Keeps empty fields out of the address, so that it is short enough to read and to share.
document.querySelector(".filters").addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
});
