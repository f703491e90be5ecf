// What has been entered is saved or cancelled, and never dropped by a click elsewhere.
// Accept would otherwise vouch for the very value that was being corrected.

import { $, $$, on } from "./desk.js";

const unsavedEditor = () => $(".editor:not([hidden]):is([data-changed], :has(.error))");

on("input", ".editor", (editor) => editor.toggleAttribute("data-changed", true));

on("reset", ".editor", (editor) => {
  editor.removeAttribute("data-changed");
  $(".unsaved", editor).hidden = true;
});

function refuseToLeave(event) {
  const editor = unsavedEditor();
  if (!editor || editor.contains(event.target) || !event.target.closest("#desk :is(a[hx-get], button, [data-opens])")) return;
  event.preventDefault();
  event.stopPropagation();
  $(".unsaved", editor).hidden = false;
  $("[name=value]", editor).focus();
}

document.addEventListener("click", refuseToLeave, true);

addEventListener("beforeunload", (event) => {
  if (unsavedEditor() || $$("#desk textarea").some(({ value }) => value.trim())) event.preventDefault();
});
