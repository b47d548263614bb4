// Queues the taps on a live page. Each tap shows at once, is marked until the server has it,
// and waits its turn behind the earlier ones. Leaving the page waits for them all.

const live = document.getElementById("live");
const TYPING_PAUSE_MS = 800;
export const DOUBLE_TAP_MS = 350;
const typing = new Map(); // The forms that send themselves when the typing stops, and their timers.
let leaving = null;

export const queue = [];

function enqueue(form, button) {
  clearTimeout(typing.get(form));
  typing.delete(form);
  // A form without data-taps counts once, however often it is tapped, unless its fields have changed.
  const taps = form.hasAttribute("data-taps");
  const typed = typedIn(form);
  const earlier = queue.filter((tap) => tap.path === form.getAttribute("hx-post") && tap.formId === form.id).pop();
  if (!taps && earlier?.typed === typed) return;
  const values = new FormData(form);
  if (button?.name) values.append(button.name, button.value);
  if (taps || earlier) values.set("token", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const tap = { path: form.getAttribute("hx-post"), values, formId: form.id, taps, button, typed };
  if (taps && button) {
    tap.value = button.value;
    tap.lights = button.hasAttribute("aria-pressed") && !(button.dataset.then && isLit(button));
  }
  // A button that lights shows its second tap. Any other, such as one that buys, would hide it.
  if (taps && button && !button.hasAttribute("aria-pressed")) button.animate({ pointerEvents: ["none", "none"] }, DOUBLE_TAP_MS);
  queue.push(tap);
  showQueue();
  live.dispatchEvent(new Event("tapped"));
}

function typedIn(form) {
  const fields = form?.querySelectorAll("input:not([type=hidden]), textarea, select") ?? [];
  return JSON.stringify([...fields].map((field) => [field.value, field.checked]));
}

const isLit = (button) => button.getAttribute("aria-pressed") === "true";

function light(button, on) {
  if (!button.hasAttribute("aria-pressed") || isLit(button) === on) return;
  button.setAttribute("aria-pressed", on);
  if (button.dataset.then) [button.value, button.dataset.then] = [button.dataset.then, button.value];
}

// Marks the queued taps on the page, also after a redraw, which knows nothing of them.
export function showQueue() {
  for (const tap of queue) {
    const form = document.getElementById(tap.formId);
    const matchesTap = (candidate) => candidate.name === tap.button.name && [candidate.value, candidate.dataset.then].includes(tap.value);
    const buttons = [...(form?.querySelectorAll("button") ?? [])];
    const button = tap.value === undefined || buttons.includes(tap.button) ? tap.button : buttons.find(matchesTap);
    if (button && tap.lights) button.closest("[data-one]")?.querySelectorAll("button").forEach((sibling) => light(sibling, false));
    if (button && tap.taps) light(button, tap.lights);
    (button ?? form)?.classList.add("unsaved");
  }
  typing.forEach((_, form) => form.classList.add("unsaved"));
}

// Whether the form of a tap that has been answered holds something newer than what it sent.
export const isStillTyping = ({ formId, typed }) =>
  [...typing.keys()].some((form) => form.id === formId) ||
  queue.some((tap) => tap.formId === formId) ||
  typedIn(document.getElementById(formId)) !== typed;

export function dequeue({ refused }) {
  queue.shift();
  if (refused) leaving = null; // The player must stay to see why.
}

export function leaveIfAsked() {
  const go = queue.length ? null : leaving;
  if (go) leaving = null;
  go?.();
}

function flushTyping() {
  for (const form of [...typing.keys()]) enqueue(form);
}

function leaveAfterQueue(event, go) {
  flushTyping();
  if (!queue.length) return;
  event.preventDefault();
  leaving = go;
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

window.addEventListener("beforeunload", (event) => {
  flushTyping();
  if (queue.length && !document.querySelector("[data-sign-in]").offsetParent) event.preventDefault();
});
