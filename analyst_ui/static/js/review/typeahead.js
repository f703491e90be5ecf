// A key does the same however slow the network is. One that is pressed before the page is ready for it waits, with all
// that follow, and is then sent through the same handlers as any other.

import { $, on, replacesDesk } from "./desk.js";
import { actAsBrowser, insertText, isEditingKey } from "./emulation.js";
import { needsComingSuggestions } from "./suggestions.js";

const FIELDS = ["key", "code", "altKey", "ctrlKey", "metaKey", "shiftKey", "repeat"];
const backlog = []; // of { act, isReady }
let isDeskComing = false;

const isBusy = () => isDeskComing || backlog.length > 0;

function hold(event, act, isReady = () => true) {
  event.preventDefault();
  event.stopImmediatePropagation();
  backlog.push({ act, isReady });
}

function resume() {
  while (backlog.length && !isDeskComing && backlog[0].isReady()) backlog.shift().act();
}

function replay(stroke) {
  const event = new KeyboardEvent("keydown", { ...stroke, bubbles: true, cancelable: true });
  if (document.activeElement.dispatchEvent(event)) actAsBrowser(stroke);
}

/** Listen ahead of every other handler, to what the user does and not to what is replayed. */
const intercept = (type, handle) => addEventListener(type, (event) => event.isTrusted && handle(event), true);

intercept("keydown", (event) => {
  if (event.isComposing || !isEditingKey(event) || !(isBusy() || needsComingSuggestions(event))) return;
  if (event.repeat && "jk".includes(event.key)) return hold(event, () => {}); // or the queue would run on after release
  const stroke = Object.fromEntries(FIELDS.map((name) => [name, event[name]]));
  if (event.getModifierState("AltGraph")) stroke.altKey = stroke.ctrlKey = false;
  hold(event, () => replay(stroke), () => !needsComingSuggestions(stroke));
});

// Text that comes with no key of its own: pasted, composed with a dead key, or from a screen keyboard.
const holdText = (event, text) => text && hold(event, () => insertText(text));
intercept("paste", (event) => isBusy() && holdText(event, event.clipboardData.getData("text")));
intercept("compositionend", (event) => isDeskComing && holdText(event, event.data));
intercept("beforeinput", (event) => isBusy() && event.inputType === "insertText" && holdText(event, event.data));

/** The element of the present desk that does what this one did in an earlier desk. */
function counterpart(control, target) {
  if (control.matches("a")) return $(`#desk a[href="${CSS.escape(control.getAttribute("href"))}"]`);
  if (control.matches("textarea")) return $("#desk textarea");
  const opener = `[data-opens="${control.dataset.opens}"]`;
  return $(`${opener} [data-line="${target.closest("[data-line]")?.dataset.line}"]`) ?? $(opener);
}

// A click into a field, or on to another event, says what the keys after it are for, so it waits among them.
// One on a verdict does not: it was meant for the event that was then on the screen.
intercept("click", (event) => {
  const { target } = event;
  const control = !target.closest("button[hx-post]") && target.closest("[data-opens], textarea, a[hx-get]");
  if (!control && !isDeskComing) backlog.length = 0; // the mouse takes over from keys that wait for suggestions
  if (!control || !isBusy() || event.ctrlKey || event.metaKey) return;
  hold(event, () => {
    const found = counterpart(control, target);
    if (!found) backlog.length = 0;
    else if (found.matches("textarea")) found.focus();
    else found.click();
  });
});

document.addEventListener("htmx:beforeSend", (event) => {
  if (!replacesDesk(event)) return;
  const { xhr } = event.detail;
  const before = $("#desk");
  isDeskComing = true;
  xhr.addEventListener("loadend", () => {
    isDeskComing = false;
    // After a failure, or a colleague's change, the keys would act on something other than what they were meant for.
    if (xhr.status === 409 || $("#desk") === before) backlog.length = 0;
    resume();
  });
});

on("suggested", ".options", resume);
on("unsuggested", ".options", () => (backlog.length = 0));
