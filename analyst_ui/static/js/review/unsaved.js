// What has been entered is saved or cancelled, and never dropped by an action elsewhere.
// Accept would otherwise vouch for the very value that was being corrected.

import { $, $$, on, replacesDesk } from "./desk.js";

const unsavedEditor = () => $(".editor:not([hidden]):is([data-changed], :has(.error))");

on("input", ".editor", (editor) => editor.toggleAttribute("data-changed", true));

on("reset", ".editor", (editor) => {
  editor.removeAttribute("data-changed");
  $(".unsaved", editor).hidden = true;
});

function refuseToLeave(event) {
  const editor = unsavedEditor();
  if (!editor || editor.contains(event.target)) return;
  event.preventDefault();
  event.stopPropagation();
  $(".unsaved", editor).hidden = false;
  $("[name=value]", editor).focus();
}

const LEAVES = "#desk :is(a[hx-get], button, [data-opens])";
document.addEventListener("click", (event) => event.target.closest(LEAVES) && refuseToLeave(event), true);
document.addEventListener("htmx:confirm", (event) => replacesDesk(event) && refuseToLeave(event));

addEventListener("beforeunload", (event) => {
  if (unsavedEditor() || $$("#desk textarea").some(({ value }) => value.trim())) event.preventDefault();
});
