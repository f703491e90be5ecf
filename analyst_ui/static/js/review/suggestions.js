// An editor's list of suggestions. Keys choose only from the list for what has been typed, and never from an older one.

import { $, $$, on } from "./desk.js";

const awaited = new WeakMap(); // a list -> the words that its next suggestions are for
const initial = new WeakMap(); // a list -> its suggestions before anything was typed

export const optionsOf = (editor) => $$("[role=option]", editor);
export const altDigit = ({ altKey, ctrlKey, code }) => (altKey && !ctrlKey ? code.match(/^Digit(\d)$/)?.[1] : undefined);

export function highlight(input, option) {
  for (const other of optionsOf(input.form)) other.ariaSelected = other === option;
  input.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

/** Whether the key would choose from a list that is about to be replaced. */
export function needsComingSuggestions(stroke) {
  const input = document.activeElement.closest(".editor [name=value]");
  const chooses = stroke.altKey ? Number(altDigit(stroke)) > 0 : ["ArrowDown", "ArrowUp"].includes(stroke.key);
  return Boolean(input) && chooses && awaited.has($(".options", input.form));
}

function settle(list) {
  awaited.delete(list);
  list.ariaBusy = null;
}

on("input", ".editor [role=combobox]", (input) => {
  const list = $(".options", input.form);
  highlight(input, null);
  if (!initial.has(list)) initial.set(list, [...list.children]);
  awaited.set(list, input.value);
  list.ariaBusy = true;
});

on("reset", ".editor", (editor) => {
  const list = $(".options", editor);
  settle(list);
  if (initial.has(list)) list.replaceChildren(...initial.get(list));
  for (const input of $$("[name=value]", editor)) highlight(input, null);
});

on("htmx:configRequest", ".editor [name=value]", (_, event) => {
  const { target, parameters } = event.detail;
  if (awaited.has(target)) parameters.value = awaited.get(target);
  else event.preventDefault();
});

const isAwaited = ({ target, requestConfig }) => awaited.get(target) === requestConfig.parameters.value;

on("htmx:beforeSwap", ".options", (_, { detail }) => (detail.shouldSwap &&= isAwaited(detail)));

on("htmx:beforeSend", ".editor [name=value]", (_, { detail }) => {
  const { xhr, target: list } = detail;
  const end = () => {
    if (!isAwaited(detail)) return;
    const hasCome = xhr.status === 200 && xhr.responseURL.includes(detail.pathInfo.requestPath);
    settle(list);
    if (!hasCome) list.replaceChildren();
    list.dispatchEvent(new Event(hasCome ? "suggested" : "unsuggested", { bubbles: true }));
  };
  xhr.addEventListener("load", end);
  xhr.addEventListener("error", end);
});
