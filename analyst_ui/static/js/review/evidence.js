// A field and its evidence light each other up.

import { $, $$, on, whenDrawn } from "./desk.js";

const PAUSE_BEFORE_SCROLLING = 350; // ms, so that the text holds still under a passing pointer
const marksOf = (field) => $$(`#text mark[data-field~="${field}"]`);
let pause;

function light(element) {
  clearTimeout(pause);
  for (const lit of $$(".lit")) lit.classList.remove("lit");
  for (const field of element?.dataset.field.split(" ") ?? []) {
    for (const other of $$(`:is(mark, .field-row)[data-field~="${field}"]`)) other.classList.add("lit");
  }
}

function reveal(field) {
  if (getSelection().type !== "Range" || !$("#text").contains(getSelection().anchorNode)) {
    marksOf(field)[0]?.scrollIntoView({ block: "nearest" });
  }
}

const focused = () => document.activeElement.closest("[data-field]");

on("pointerover", "[data-field]", (element) => {
  light(element);
  if (element.matches(".field-row")) pause = setTimeout(reveal, PAUSE_BEFORE_SCROLLING, element.dataset.field);
});
on("pointerout", "[data-field]", () => light(focused()));
on("focusout", "[data-field]", () => light(null));
on("focusin", "[data-field]", (element) => {
  light(element);
  reveal(element.dataset.field);
});

let lastOpen;
whenDrawn(() => {
  const event = $("#event");
  if (event && event.dataset.event !== lastOpen) {
    event.scrollIntoView({ block: "nearest" });
    (marksOf("type")[0] ?? $("#text mark"))?.scrollIntoView({ block: "nearest" });
  }
  lastOpen = event?.dataset.event;
  $("#reading[data-asked-for]")?.scrollIntoView({ block: "nearest" });
});
