// Each action replaces #desk, so nothing may hold on to an element inside it.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Listen on the document for events from inside elements that match. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Call `arrange` now, and whenever a new desk is ready for use. */
export function whenDrawn(arrange) {
  on("htmx:afterSettle", "#desk", (desk, { target }) => target === desk && arrange());
  arrange();
}

export const replacesDesk = ({ detail }) => detail.target?.id === "desk";
