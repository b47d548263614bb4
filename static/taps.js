// Takes the taps on a live page. Each is stored in the outbox, shows at once, and is marked until the
// server has it. Leaving the page waits a moment for them, unless there is no connection.

import { SLOW_MS, add, address, trouble, waiting } from "./outbox.js";
import { isCheckable, markUnsaved } from "./steady.js";
import { newId, titleOf } from "./stored.js";

const live = document.getElementById("live");
const TYPING_PAUSE_MS = 800;
export const DOUBLE_TAP_MS = 350;
const FIELDS = "input:not([type=hidden]), textarea, select";
const typing = new Map(); // The forms that send themselves when the typing stops, and their timers.
const made = new Map(); // The button of each tap that this page has shown, by the tap's id.
let leaving = null;
let going = false;

// This page's waiting taps, oldest first, also those from before a reload or from another tab.
export const queue = [];

export function readQueue() {
  queue.splice(0, Infinity, ...waiting().filter((tap) => tap.address.split("?")[0] === location.pathname));
}

function enqueue(form, button) {
  clearTimeout(typing.get(form));
  typing.delete(form);
  // A form without data-taps counts once, however often it is tapped, unless its fields have changed.
  const taps = form.hasAttribute("data-taps");
  const [path, typed] = [form.getAttribute("hx-post"), typedIn(form)];
  const earlier = queue.filter((tap) => tap.path === path && tap.formId === form.id).pop();
  if (!taps && earlier?.typed === typed) return;
  const values = new FormData(form);
  values.delete("csrfmiddlewaretoken");
  if (button?.name) values.append(button.name, button.value);
  if (taps || earlier) values.set("token", newId());
  const id = newId();
  made.set(id, button);
  // A button that lights shows its second tap. Any other, such as one that buys, would hide it.
  if (taps && button && !button.hasAttribute("aria-pressed")) button.animate({ pointerEvents: ["none", "none"] }, DOUBLE_TAP_MS);
  live.dispatchEvent(new Event("tapped"));
  add({
    id,
    path,
    values: [...values],
    address: address(),
    formId: form.id,
    name: button?.name,
    value: button?.value,
    lights: button?.hasAttribute("aria-pressed") && !(button.dataset.then && isLit(button)),
    taps,
    typed,
    asksIfLate: !taps || form.hasAttribute("data-spends"),
    label: labelOf(form, button),
    title: titleOf(document),
  });
}

// What a tap was, in the page's own words, for when it is refused long afterwards.
function labelOf(form, button) {
  const words = (element) => (element?.getAttribute("aria-label") ?? element?.textContent ?? "").replace(/\s+/g, " ").trim();
  const filled = [...form.querySelectorAll(FIELDS)].filter((field) => (isCheckable(field) ? field.checked : field.value));
  const fields = filled.map((field) => `${words(field.labels[0] ?? field)} ${isCheckable(field) ? "" : field.value}`.trim());
  const legends = [...form.querySelectorAll("legend")].filter((legend) => legend.parentElement.contains(button ?? null));
  const parts = [...legends.map(words), words(button), ...fields];
  return [...new Set(parts)].filter(Boolean).join(" · ");
}

function typedIn(form) {
  const fields = form?.querySelectorAll(FIELDS) ?? [];
  return JSON.stringify([...fields].map((field) => [field.value, field.checked]));
}

const isLit = (button) => button.getAttribute("aria-pressed") === "true";

function light(button, on) {
  if (!button.hasAttribute("aria-pressed") || isLit(button) === on) return;
  button.setAttribute("aria-pressed", on);
  if (button.dataset.then) [button.value, button.dataset.then] = [button.dataset.then, button.value];
}

// Puts back what was typed for a tap that was made before a reload.
function fillIn(form, { values }) {
  for (const field of form.querySelectorAll(FIELDS)) {
    const sent = values.filter(([name]) => name === field.name).map(([, value]) => value);
    if (isCheckable(field)) field.checked = sent.includes(field.value);
    else field.value = sent[0] ?? field.value;
    markUnsaved(form.id);
  }
}

// Marks the queued taps on the page, also after a redraw, which knows nothing of them.
export function showQueue() {
  readQueue();
  for (const tap of queue) {
    const form = document.getElementById(tap.formId);
    if (form && !made.has(tap.id)) fillIn(form, tap);
    const matchesTap = (candidate) => candidate.name === tap.name && [candidate.value, candidate.dataset.then].includes(tap.value);
    const buttons = [...(form?.elements ?? [])].filter((control) => control.matches("button:not([hidden])"));
    const known = made.get(tap.id);
    const button = !form || buttons.includes(known) ? known : buttons.find(matchesTap);
    if (form) made.set(tap.id, button);
    if (button && tap.taps && tap.lights) button.closest("[data-one]")?.querySelectorAll("button").forEach((sibling) => light(sibling, false));
    if (button && tap.taps) light(button, tap.lights);
    (button ?? form)?.classList.add("unsaved");
  }
  typing.forEach((_, form) => form.classList.add("unsaved"));
  live.dispatchEvent(new Event("queued"));
}

// Whether the form of a tap that has been answered holds something newer than what it sent.
export const isStillTyping = ({ formId, typed }) =>
  [...typing.keys()].some((form) => form.id === formId) ||
  queue.some((tap) => tap.formId === formId) ||
  typedIn(document.getElementById(formId)) !== typed;

function leave() {
  const go = leaving;
  [leaving, going] = [null, true];
  go?.();
  going = false;
}

document.addEventListener("answered", ({ detail: { tap, refused } }) => {
  made.delete(tap.id);
  if (refused) leaving = null; // The player must stay to see why.
});
document.addEventListener("outbox", () => (trouble !== null || !waiting().length) && leave());

function flushTyping() {
  for (const form of [...typing.keys()]) enqueue(form);
}

// The next page is then drawn with the taps in it.
function leaveAfterQueue(event, go) {
  flushTyping();
  if (going || trouble !== null || !waiting().length) return;
  event.preventDefault();
  leaving = go;
  setTimeout(() => leaving === go && leave(), SLOW_MS);
}

// A submit is captured before htmx hears of it, since htmx would send it out of turn.
document.addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter } = event;
    if (!live.contains(form) || !form.hasAttribute("hx-post")) {
      if (form.method === "post") submitter?.classList.add("unsaved");
      return leaveAfterQueue(event, () => form.requestSubmit(submitter));
    }
    event.preventDefault();
    event.stopPropagation();
    leaving = null;
    typing.forEach((_, other) => other !== form && enqueue(other));
    enqueue(form, submitter);
  },
  true,
);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([data-sign-in], [href^='#'])");
  if (link) leaveAfterQueue(event, () => location.assign(link.href));
});

live.addEventListener("input", ({ target: { form } }) => {
  if (!form?.hasAttribute("data-typed")) return;
  clearTimeout(typing.get(form));
  typing.set(form, setTimeout(() => enqueue(form), TYPING_PAUSE_MS));
  showQueue();
});
live.addEventListener("focusout", ({ target: { form } }) => typing.has(form) && enqueue(form));
document.addEventListener("visibilitychange", flushTyping);
window.addEventListener("pagehide", flushTyping);

readQueue();
