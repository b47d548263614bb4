// What every page has: failed requests that say so, copy buttons, and types that fill in a form.
"use strict";

const trouble = document.getElementById("trouble");
let retry = null;

function complain(status) {
  const reasons = {
    0: "No connection, so that may not have been saved. Trying again will not do it twice.",
    401: "You have been signed out, and that was not saved.",
    403: "That was not allowed. Reload the page and look again.",
    404: "That is no longer here. Reload the page.",
  };
  trouble.querySelector("p").textContent =
    reasons[status] ?? "The server could not do that. Trying again will not do it twice.";
  trouble.querySelector("[data-retry]").hidden = status >= 400 && status < 500;
  trouble.querySelector("[data-sign-in]").hidden = status !== 401;
  trouble.hidden = false;
}

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const { xhr, target, requestConfig: { verb, path, formData } } = detail;
  // On the request itself: a form that has been swapped away hears no more events.
  xhr.addEventListener("loadend", () => {
    if (xhr.status === 422 || (xhr.status > 0 && xhr.status < 400)) {
      if (verb !== "get") trouble.hidden = true;
    } else if (verb !== "get" || (xhr.status >= 400 && xhr.status < 500)) {
      retry = () => htmx.ajax(verb, path, { source: target, target, values: formData });
      complain(xhr.status);
    }
  });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-retry]")) {
    trouble.hidden = true;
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
function fill(select) {
  const values = JSON.parse(select.dataset.fills)[select.value] ?? {};
  for (const input of select.closest("fieldset").querySelectorAll("[data-part]")) {
    input.placeholder = values[input.dataset.part] ?? "";
  }
}
document.querySelectorAll("[data-fills]").forEach(fill);
document.addEventListener("change", ({ target }) => target.dataset.fills && fill(target));

// A list of selects with data-grows always ends in an empty one.
document.addEventListener("change", ({ target }) => {
  const list = target.closest("[data-grows]");
  if (list?.lastElementChild.value) list.append(list.lastElementChild.cloneNode(true));
  if (list) list.lastElementChild.value = "";
});

// Typing in a field with data-unticks takes back the boxes that were only ticked as a guess.
document.addEventListener("input", ({ target }) => {
  for (const value of target.dataset.unticks?.split(" ") ?? []) {
    target.form.querySelector(`[type=checkbox][value="${value}"]`).checked = false;
  }
  delete target.dataset.unticks;
});
