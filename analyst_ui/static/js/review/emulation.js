// What a browser does for a key by itself. It does none of it for an event that a script sends.

import { $, $$ } from "./desk.js";

const TEXT_FIELD = "input:not([type=checkbox]), textarea";
const FOCUSABLE = ":is(a[href], button, input, select, textarea, summary, [tabindex]):not([tabindex='-1'], :disabled)";
const CARET_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", "Backspace", "Delete"];
const COMMANDS = { a: "selectAll", x: "cut", z: "undo", y: "redo" };
const IS_APPLE = /Mac|iP/.test(navigator.platform);

const isCharacter = (key) => [...key].length === 1;

/** Whether the key is for the page. Those that reload it, leave it or copy from it are the browser's own. */
export function isEditingKey(event) {
  const { key, altKey, ctrlKey, metaKey } = event;
  if (event.getModifierState("AltGraph")) return isCharacter(key);
  if (ctrlKey || metaKey) return key === "Enter" || key in COMMANDS || CARET_KEYS.includes(key);
  if (altKey && !IS_APPLE) return /^(Digit|ArrowUp|ArrowDown)/.test(event.code);
  return isCharacter(key) || ["Enter", "Escape", "Tab", ...CARET_KEYS].includes(key);
}

export function insertText(text) {
  if (document.activeElement.matches(TEXT_FIELD)) document.execCommand("insertText", false, text);
}

export function actAsBrowser(stroke) {
  const { key } = stroke;
  const focused = document.activeElement;
  if (key === "Escape") $("dialog[open]")?.close();
  else if (key === "Tab") moveFocus(focused, stroke.shiftKey);
  else if (key === "Enter" && focused.matches("input")) stroke.ctrlKey || focused.form.requestSubmit();
  else if (focused.matches(TEXT_FIELD)) edit(focused, stroke);
  else if (key === "Enter" && focused.matches("a, button, summary")) focused.click();
  else if (key === " " && focused.matches("button, summary, input")) focused.click();
}

function moveFocus(from, backwards) {
  const side = backwards ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const ahead = $$(FOCUSABLE, $("dialog[open]") ?? document).filter(
    (element) => from.compareDocumentPosition(element) & side && element.checkVisibility({ visibilityProperty: true }),
  );
  const next = ahead.at(backwards ? -1 : 0);
  next?.focus();
  if (next?.matches("input")) next.select();
}

function edit(field, stroke) {
  const { key, ctrlKey, metaKey, altKey } = stroke;
  if (CARET_KEYS.includes(key)) moveOrDelete(field, stroke);
  else if (ctrlKey || metaKey) key in COMMANDS && document.execCommand(COMMANDS[key]);
  else if (key === "Enter") insertText("\n");
  else if (!altKey || IS_APPLE) insertText(key);
}

function moveOrDelete(field, stroke) {
  const { selectionStart: start, selectionEnd: end } = field;
  const [anchor, caret] = field.selectionDirection === "backward" ? [end, start] : [start, end];
  const isBack = ["ArrowLeft", "ArrowUp", "Home", "Backspace"].includes(stroke.key);
  const unit = unitOf(stroke);
  const to = step(field.value, caret, unit, isBack);
  if (["Backspace", "Delete"].includes(stroke.key)) {
    if (start === end) field.setSelectionRange(Math.min(caret, to), Math.max(caret, to));
    if (field.selectionStart < field.selectionEnd) document.execCommand("delete");
  } else if (stroke.shiftKey) {
    field.setSelectionRange(Math.min(anchor, to), Math.max(anchor, to), to < anchor ? "backward" : "forward");
  } else {
    const at = start < end && unit === "character" ? (isBack ? start : end) : to;
    field.setSelectionRange(at, at);
  }
}

function unitOf({ key, altKey, ctrlKey, metaKey }) {
  if (metaKey || ["Home", "End", "ArrowUp", "ArrowDown"].includes(key)) return "line";
  return (IS_APPLE ? altKey : ctrlKey) ? "word" : "character";
}

const BEHIND = { character: /.$/su, word: /([\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}\s]+)?\s*$/u, line: /.*$/ };
const AHEAD = { character: /^./su, word: /^\s*([\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}\s]+)?/u, line: /^.*/ };

function step(text, caret, unit, isBack) {
  const passed = isBack ? text.slice(0, caret).match(BEHIND[unit]) : text.slice(caret).match(AHEAD[unit]);
  return caret + (isBack ? -1 : 1) * (passed?.[0].length ?? 0);
}
