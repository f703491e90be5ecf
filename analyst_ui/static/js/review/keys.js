// A key presses the control that names it in data-key.

import { $, $$, on, replacesDesk } from "./desk.js";
import { cancelEditor } from "./editors.js";

// Keys that are pressed while the server answers are meant for the desk that it will send.
let isWaiting = false;
let typedAhead = [];

function press(key) {
  const name = CSS.escape(key);
  const control = ($(".queue li :checked") && $(`[data-bulk-key="${name}"]`)) || $(`[data-key~="${name}"]`);
  if (control?.closest(".sheet")?.offsetParent === null) return false; // a narrow window is showing the queue
  if (control?.matches("textarea")) control.focus();
  else control?.click();
  if (control?.matches(".menu summary")) $("button", control.parentElement).focus();
  return Boolean(control);
}

function replay(key) {
  const input = document.activeElement.closest(".editor input, textarea");
  if (!input) press(key);
  else if (key === "Enter") input.form.requestSubmit();
  else document.execCommand("insertText", false, key);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || $("dialog[open]")) return;
  if (key === "Escape") {
    cancelEditor();
    $(".source")?.focus({ preventScroll: true });
  } else if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "Enter" && target.matches("textarea")) target.form.requestSubmit();
  } else if (isWaiting && (key.length === 1 || key === "Enter")) {
    event.preventDefault();
    if (!event.repeat) typedAhead.push(key);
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

document.addEventListener("htmx:beforeSend", (event) => {
  if (!replacesDesk(event)) return;
  const { xhr } = event.detail;
  const before = $("#desk");
  isWaiting = true;
  xhr.addEventListener("loadend", () => {
    isWaiting = false;
    if (xhr.status !== 200 || $("#desk") === before) typedAhead = [];
    while (typedAhead.length && !isWaiting) replay(typedAhead.shift());
  });
});
