// What the player sends from a live page. Each tap shows at once, is marked until the server has it,
// and waits its turn behind the earlier ones. Leaving the page waits for them all.

const live = document.getElementById("live");
const TYPING_PAUSE = 800;
export const DOUBLE_TAP = 350;
const typing = new Map(); // The forms that send themselves when the typing stops, and their timers.
let leaving = null;

export const queue = [];

function add(form, button) {
  clearTimeout(typing.get(form));
  typing.delete(form);
  // Any other form counts once, however often it is tapped, unless what it says has been changed.
  const [taps, typed] = [form.hasAttribute("data-taps"), typedIn(form)];
  const earlier = queue.filter((tap) => tap.path === form.getAttribute("hx-post") && tap.formId === form.id).pop();
  if (!taps && earlier?.typed === typed) return;
  const values = new FormData(form);
  if (button?.name) values.append(button.name, button.value);
  if (taps || earlier) values.set("token", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const tap = { path: form.getAttribute("hx-post"), values, formId: form.id, taps, button, typed };
  if (taps && button) {
    tap.meant = button.value;
    tap.lights = button.hasAttribute("aria-pressed") && !(button.dataset.then && isLit(button));
  }
  // A button that lights shows its second tap. Any other, such as one that buys, would hide it.
  if (taps && button && !button.hasAttribute("aria-pressed")) button.animate({ pointerEvents: ["none", "none"] }, DOUBLE_TAP);
  queue.push(tap);
  showQueue();
  live.dispatchEvent(new Event("tapped"));
}

function typedIn(form) {
  const fields = form?.querySelectorAll("input:not([type=hidden]), textarea, select") ?? [];
  return JSON.stringify([...fields].map((each) => [each.value, each.checked]));
}

const isLit = (button) => button.getAttribute("aria-pressed") === "true";

function light(button, on) {
  if (!button.hasAttribute("aria-pressed") || isLit(button) === on) return;
  button.setAttribute("aria-pressed", on);
  if (button.dataset.then) [button.value, button.dataset.then] = [button.dataset.then, button.value];
}

// Also after each redrawing, which knows nothing of the taps that are still on their way.
export function showQueue() {
  for (const tap of queue) {
    const form = document.getElementById(tap.formId);
    const means = (each) => each.name === tap.button.name && [each.value, each.dataset.then].includes(tap.meant);
    const buttons = [...(form?.querySelectorAll("button") ?? [])];
    const button = tap.meant === undefined || buttons.includes(tap.button) ? tap.button : buttons.find(means);
    if (button && tap.lights) button.closest("[data-one]")?.querySelectorAll("button").forEach((each) => light(each, false));
    if (button && tap.taps) light(button, tap.lights);
    (button ?? form)?.classList.add("unsaved");
  }
  typing.forEach((_, form) => form.classList.add("unsaved"));
}

// Whether the form of a tap that has been answered holds something newer than what it sent.
export const isStillTyping = ({ formId, typed }) =>
  [...typing.keys(), ...queue].some((each) => (each.formId ?? each.id) === formId) || typedIn(document.getElementById(formId)) !== typed;

export function answered({ refused }) {
  queue.shift();
  if (refused) leaving = null; // They must see why.
}

export function leaveIfAsked() {
  const go = queue.length ? null : leaving;
  if (go) leaving = null;
  go?.();
}

function stopTyping() {
  for (const form of [...typing.keys()]) add(form);
}

function waitOrGo(event, go) {
  stopTyping();
  if (!queue.length) return;
  event.preventDefault();
  leaving = go;
}

// Before htmx hears of it, which would send it out of turn.
document.addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter } = event;
    if (!live.contains(form) || !form.hasAttribute("hx-post")) {
      if (form.method === "post") submitter?.classList.add("unsaved");
      return waitOrGo(event, () => form.requestSubmit(submitter));
    }
    event.preventDefault();
    event.stopPropagation();
    leaving = null;
    typing.forEach((_, other) => other !== form && add(other));
    add(form, submitter);
  },
  true,
);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([data-sign-in], [href^='#'])");
  if (link) waitOrGo(event, () => location.assign(link.href));
});

live.addEventListener("input", ({ target: { form } }) => {
  if (!form?.hasAttribute("data-typed")) return;
  clearTimeout(typing.get(form));
  typing.set(form, setTimeout(() => add(form), TYPING_PAUSE));
  showQueue();
});
live.addEventListener("focusout", ({ target: { form } }) => typing.has(form) && add(form));
document.addEventListener("visibilitychange", stopTyping);

window.addEventListener("beforeunload", (event) => {
  stopTyping();
  if (queue.length && !document.querySelector("[data-sign-in]").offsetParent) event.preventDefault();
});
