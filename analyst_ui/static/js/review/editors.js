// Opening a field's editor, and filling it from a suggestion or from the text.

import { $, $$, on, whenDrawn } from "./desk.js";
import { selected } from "./selection.js";
import { altDigit, highlight, optionsOf } from "./suggestions.js";

const openEditor = () => $(".editor:not([hidden])");
const inputsOf = (editor) => $$("[name=value]", editor);
let typingIn = null;

function closeEditor() {
  const editor = openEditor();
  if (!editor) return;
  editor.hidden = true;
  editor.reset();
  inputsOf(editor).forEach((input) => setOrigin(input));
  $(".source").focus({ preventScroll: true });
}

/** A refused editor holds what was typed and not the event's value, so the server draws it afresh. */
export function cancelEditor() {
  $(".editor:not([hidden]) .error")?.dispatchEvent(new Event("cancelled"));
  closeEditor();
}

function show(editor, input) {
  if (editor !== openEditor()) closeEditor();
  editor.hidden = false;
  input.focus({ preventScroll: true });
  input.select();
  editor.scrollIntoView({ block: "nearest" });
}

/** Say where the words in a line came from. Typed words have no origin. */
function setOrigin(input, { span = "", choice = "" } = {}) {
  $("[name=span]", input.parentElement).value = span;
  $("[name=choice]", input.parentElement).value = choice;
}

function fill(input, { words, ...origin }) {
  input.value = words;
  input.form.toggleAttribute("data-changed", true);
  setOrigin(input, origin);
}

on("click", "[data-opens]", (opener, { target }) => {
  if (target.closest("[hx-post]")) return;
  const editor = $(`#editor-${opener.dataset.opens}`);
  const selection = editor.id === "editor-new" ? null : selected();
  // Selected words join those of a list, which is what its last, empty line is for.
  const input = inputsOf(editor).at(selection ? -1 : (target.closest("[data-line]")?.dataset.line ?? 0));
  show(editor, input);
  if (selection) {
    fill(input, selection);
    editor.requestSubmit();
  }
});

on("click", "[data-clears]", ({ form }) => {
  for (const input of inputsOf(form)) fill(input, { words: "" });
  form.requestSubmit();
});

on("click", "[data-cancels]", cancelEditor);
on("focusin", ".editor [name=value]", (input) => (typingIn = input));

on("input", ".editor [name=value]", (input) => setOrigin(input));

// Suggestions

function pick(option) {
  fill(typingIn, option.dataset);
  typingIn.form.requestSubmit();
}

on("click", "[role=option]", pick);

on("keydown", ".editor [name=value]", (input, event) => {
  const options = optionsOf(input.form);
  const at = options.findIndex((option) => option.ariaSelected === "true");
  const digit = altDigit(event);
  const step = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const lines = inputsOf(input.form);
  if (step) show(input.form, lines.at((lines.indexOf(input) + step) % lines.length));
  else if (digit === "0") $("[data-clears]", input.form)?.click();
  else if (options[digit - 1]) pick(options[digit - 1]);
  else if (event.key === "ArrowDown") highlight(input, options[at + 1] ?? options[0]);
  else if (event.key === "ArrowUp") highlight(input, options[at - 1]);
  else if (event.key === "Enter" && options[at]) pick(options[at]);
  else return;
  event.preventDefault();
});

// A browser's own keys for a drop-down depend on the system and on the pace of typing, and cannot be replayed.
let spelled = "";
on("focusin", ".editor select", () => (spelled = ""));

function spell(select, letter) {
  const startingWith = (start) => [...select.options].filter(({ text }) => text.startsWith(start));
  spelled = spelled && startingWith(spelled + letter).length ? spelled + letter : letter;
  const matches = startingWith(spelled);
  return matches.find(({ index }) => index >= select.selectedIndex + (spelled === letter)) ?? matches[0];
}

on("keydown", ".editor select", (select, event) => {
  const { key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  if (!step && !/^([a-z]|Enter)$/i.test(key)) return;
  event.preventDefault();
  if (key === "Enter") return select.form.requestSubmit();
  const option = step ? select.options[select.selectedIndex + step] : spell(select, key.toLowerCase());
  if (!option) return;
  option.selected = true;
  select.dispatchEvent(new Event("input", { bubbles: true }));
});

// Selections

function offerFields() {
  const toolbar = $("#use-as");
  if (!toolbar) return;
  const selection = selected();
  toolbar.hidden = !selection || Boolean(openEditor());
  if (toolbar.hidden) return;
  const { left, top, bottom } = selection.box;
  const fitsBelow = bottom + toolbar.offsetHeight + 16 < innerHeight;
  toolbar.style.left = `${Math.max(8, Math.min(left, innerWidth - toolbar.offsetWidth - 8))}px`;
  toolbar.style.top = `${fitsBelow ? bottom + 8 : top - toolbar.offsetHeight - 8}px`;
}

let isDragging = false;
on("mousedown", "#text", () => (isDragging = true));
document.addEventListener("selectionchange", () => (isDragging && !getSelection().isCollapsed) || offerFields());
document.addEventListener("scroll", offerFields, true);

document.addEventListener("mouseup", () => {
  const selection = isDragging && selected();
  isDragging = false;
  if (selection && openEditor()) {
    fill(typingIn, selection);
    typingIn.focus({ preventScroll: true });
  }
  offerFields();
});

// A press would otherwise drop the selection, or take the focus from the line being typed.
on("mousedown", "[data-opens], [role=option]", (_, event) => event.preventDefault());

whenDrawn(() => {
  const refused = openEditor();
  if (refused) show(refused, inputsOf(refused)[0]);
  else $(".source")?.focus({ preventScroll: true });
});
