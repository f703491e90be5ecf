// A key presses the control that names it in data-key.

import { $, $$, on } from "./desk.js";
import { cancelEditor } from "./editors.js";

function press(key) {
  const name = CSS.escape(key);
  const control = ($(".queue li :checked") && $(`[data-bulk-key="${name}"]`)) || $(`[data-key~="${name}"]`);
  if (control?.closest(".sheet")?.offsetParent === null) return false; // a narrow window is showing the queue
  if (control?.matches("textarea")) control.focus();
  else control?.click();
  if (control?.matches(".menu summary")) $("button", control.parentElement).focus();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || $("dialog[open]")) return;
  if (key === "Escape") {
    cancelEditor();
    $(".source")?.focus({ preventScroll: true });
  } else if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "Enter" && target.matches("textarea")) target.form.requestSubmit();
  } else if (!target.matches("input:not([type=checkbox]), textarea, select")) {
    // A key that is held down may move through the queue, but must not accept all of it.
    if ((!event.repeat || "jk".includes(key)) && press(key)) event.preventDefault();
  }
});

on("keydown", ".menu-items", (menu, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const items = $$("a, button", menu);
  if (step) items.at((items.indexOf(event.target) + step) % items.length).focus();
  if (step) event.preventDefault();
});

// The second click of a double one would land on the next event's button, and judge that unseen.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button[hx-post]") && event.stopPropagation(), true);

on("click", "[data-shows]", ({ dataset }) => $(`#${dataset.shows}`).showModal());
