// What the server does not know about survives a new desk: scrolling, ticks, unsent comments, an open history.

import { $$, replacesDesk } from "./desk.js";

const kept = new Map();
const PROPERTIES = { INPUT: "checked", TEXTAREA: "value", DETAILS: "open" };
const propertyOf = (element) => ("keepScroll" in element.dataset ? "scrollTop" : PROPERTIES[element.tagName]);
const keepers = () => $$("[data-keep], [data-keep-scroll]");

document.addEventListener("htmx:beforeSwap", (event) => {
  if (!replacesDesk(event) || !event.detail.shouldSwap) return;
  const { xhr, requestConfig } = event.detail;
  const sent = xhr.status === 200 && requestConfig.verb === "post" ? requestConfig.elt.closest("form") : null;
  for (const element of keepers()) {
    if (element.form && element.form === sent) kept.delete(element.id);
    else kept.set(element.id, element[propertyOf(element)]);
  }
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "desk") return;
  for (const element of keepers()) {
    if (kept.has(element.id)) element[propertyOf(element)] = kept.get(element.id);
  }
});
