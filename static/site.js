// The script of every page: error messages for failed requests, copy buttons and form helpers.
"use strict";

const trouble = document.getElementById("trouble");
let retry = null;

// Shows why a request failed. `unsaved` is how many taps have not reached the server.
function showError(status, unsaved, onRetry, reason) {
  const subject = unsaved > 1 ? `${unsaved} taps are` : "that is";
  const reasons = {
    0: `No connection, so ${subject} not saved yet. Trying again will not do anything twice.`,
    401: unsaved ? `You have been signed out, and ${subject} not saved yet.` : "You have been signed out.",
    403: "That was not allowed. Reload the page and look again.",
    404: "That is no longer here. Reload the page.",
    503: `The site’s database does not answer, so ${subject} not saved yet. Trying again will not do anything twice.`,
    507: `The site’s disk is full or read-only, so ${subject} not saved yet. Tell whoever runs the site.`,
  };
  trouble.querySelector("p").textContent =
    reason || (reasons[status] ?? "The server could not do that. Trying again will not do it twice.");
  trouble.querySelector("[data-retry]").hidden = status >= 400 && status < 500;
  trouble.querySelector("[data-sign-in]").hidden = status !== 401;
  trouble.hidden = false;
  retry = onRetry;
}

function hideError() {
  trouble.hidden = true;
}

// Some browsers keep a page for Back even when told not to. The next account must not see it.
window.addEventListener("pageshow", ({ persisted }) => {
  const { account } = document.body.dataset;
  if (!persisted) localStorage.setItem("account", account);
  else if (account && account !== localStorage.getItem("account")) {
    document.body.replaceChildren();
    location.reload();
  }
});

// A live page looks after its own requests, and one that polls just asks again.
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const { xhr, target, requestConfig: { verb, path, formData } } = detail;
  if (target.closest("#live, [data-polls]")) return;
  // The listener is on the request, since a form that has been swapped away hears no more events.
  xhr.addEventListener("loadend", () => {
    if (xhr.status === 422 || (xhr.status > 0 && xhr.status < 400)) hideError();
    else showError(xhr.status, 1, () => htmx.ajax(verb, path, { source: target, target, values: formData }));
  });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-retry]")) {
    hideError();
    retry();
  }
  const copy = target.closest("[data-copy]");
  if (copy) {
    // navigator.clipboard is missing over plain HTTP, which is what a club's laptop serves.
    const source = document.getElementById(copy.dataset.copy);
    source.closest("details")?.setAttribute("open", "");
    source.select();
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
});

// A select with data-fills shows its type's values in the empty fields of its own fieldset.
function showDefaults(select) {
  const values = JSON.parse(select.dataset.fills)[select.value] ?? {};
  for (const input of select.closest("fieldset").querySelectorAll("[data-part]")) {
    input.placeholder = values[input.dataset.part] ?? "";
  }
}
document.querySelectorAll("[data-fills]").forEach(showDefaults);
document.addEventListener("change", ({ target }) => target.dataset.fills && showDefaults(target));

// An empty choice of time zone starts on the browser's: in a new campaign, or when a link leads to it.
for (const select of document.querySelectorAll(location.hash === "#id_time_zone" ? location.hash : "[data-proposes-zone]")) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (!select.value && [...select.options].some(({ value }) => value === timeZone)) select.value = timeZone;
}

// A select with data-submits sends its form as soon as it is changed.
document.addEventListener("change", ({ target }) => target.matches("[data-submits]") && target.form.requestSubmit());

// A list of selects with data-grows always ends in an empty one.
document.addEventListener("change", ({ target }) => {
  const list = target.closest("[data-grows]");
  if (list?.lastElementChild.value) list.append(list.lastElementChild.cloneNode(true));
  if (list) list.lastElementChild.value = "";
});

// A browser cannot show what is wrong with a field that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
