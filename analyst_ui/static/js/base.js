// What every page needs: the CSRF token, a banner for requests that fail, and menus that close.

const banner = document.getElementById("failure");
const signIn = banner.querySelector("a");
const retry = banner.querySelector("[data-retry]");
let failed = null;

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // Read each time, because signing in again in another tab changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  detail.headers["X-CSRFToken"] = token;
  detail.formData.delete("csrfmiddlewaretoken");
});

function report(request, message, { offerSignIn = false } = {}) {
  // A read, such as for suggestions, must not take the place of a change that is still to be sent.
  if (request.verb === "get" && failed?.elt.isConnected && failed.verb !== "get") return;
  failed = request;
  banner.querySelector("span").textContent = message;
  signIn.hidden = !offerSignIn;
  banner.hidden = retry.hidden = false;
}

function dismiss() {
  failed = null;
  banner.hidden = true;
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (new URL(xhr.responseURL).pathname === signIn.pathname) {
    event.preventDefault();
    report(requestConfig, "You have been signed out. Sign in again in a new tab, then try again here.", { offerSignIn: true });
  } else if (xhr.status < 400 && requestConfig.path === failed?.path) {
    dismiss();
  }
});

document.addEventListener("htmx:responseError", ({ detail: { xhr, requestConfig } }) => {
  const causes = {
    403: "That was refused: you have been signed out, or your role does not allow it.",
    404: "That no longer exists.",
    413: "That is too large to send.",
    429: "Too many requests. Wait a moment.",
    503: xhr.getResponseHeader("Content-Type") === "text/plain" ? xhr.responseText : undefined,
  };
  const cause = causes[xhr.status] ?? `The server could not do that (error ${xhr.status}). What you typed is still here.`;
  report(requestConfig, cause, { offerSignIn: xhr.status === 403 });
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  report(detail.requestConfig, "The server did not answer. What you typed is still here.");
});

document.addEventListener("htmx:afterSwap", () => {
  if (banner.hidden || failed.elt.isConnected) return;
  banner.querySelector("span").textContent = "An earlier request failed, and was not sent again.";
  retry.hidden = true;
});

banner.querySelector("[data-dismiss]").addEventListener("click", dismiss);
retry.addEventListener("click", () => {
  banner.hidden = true;
  htmx.ajax(failed.verb, failed.path, { source: failed.elt, values: failed.formData });
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", ({ target }) => closeMenus(!target.closest(".menu-items :is(a, button)") && target.closest(".menu")));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());

// On a phone the bar is wider than the screen.
const here = document.querySelector(".topbar nav [aria-current]");
if (here) here.parentElement.scrollLeft = here.offsetLeft - innerWidth / 2;
