// Keeps #live up to date. The server only says that the campaign has changed, and the page then
// fetches its own fragment. One request is in the air at a time, and the player's taps go first.

import { morphChildren } from "./morph.js";
import { guardTaps, holdEntries, holdPlace, letGo, saved } from "./steady.js";
import { DOUBLE_TAP, answered, isStillTyping, leaveIfAsked, queue, showQueue } from "./taps.js";

const SILENCE = 35000; // The server speaks at least every 15 s.
const RETRY = 5000;
const live = document.getElementById("live");
const offline = document.getElementById("offline");
const announce = document.getElementById("announce");
let shown = Number(live.dataset.revision);
let wanted = shown;
let sending = null; // The tap in the air, or {} for an update.
let stalled = false;
let shutOut = 0; // The status with which the page was turned away for good.
let touching = false;
let refusal = null;
let stream, watchdog, retry, afterwards;
let said = spoken();

function spoken() {
  return live.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ").trim() ?? "";
}

function next() {
  if (sending || stalled || shutOut) return;
  const picking = live.contains(document.activeElement) && document.activeElement.matches("select");
  if (queue.length) send(queue[0]);
  else if (wanted > shown && !touching && !picking) send({});
  else leaveIfAsked();
}

function send(tap) {
  sending = tap;
  const request = { source: live, target: live, values: tap.values, swap: "morph" };
  htmx.ajax(tap.path ? "post" : "get", tap.path ?? live.dataset.source, request).catch(() => {});
}

function carryOn() {
  clearTimeout(retry);
  stalled = false;
  next();
}

function finished(tap, { status }) {
  sending = null;
  const unanswered = status === 0 || status >= 500;
  if (status === 401 || (!tap.path && status > 401 && status < 500 && status !== 422)) {
    shutOut = status;
    hangUp();
    offline.hidden = true;
  } else if (unanswered) {
    stalled = true;
    if (!tap.path || navigator.onLine) retry = setTimeout(carryOn, tap.path ? RETRY : 2000);
  } else if (status >= 400 && status !== 422) {
    answered({ refused: true });
    wanted = Math.max(wanted, shown + 0.5); // To take back what the tap showed.
  } else if (tap.path && tap === queue[0]) {
    answered({ refused: false }); // With nothing to draw.
  }
  if (status === 200 || status === 204 || status === 422) {
    if (!queue.length && tap.path) calm();
    leaveIfAsked();
  } else if (tap.path || shutOut) {
    complain(status, queue.length, carryOn);
  }
  next();
}

live.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
  const tap = sending;
  if (target === live) xhr.addEventListener("loadend", () => finished(tap, xhr));
});

live.addEventListener("tapped", () => {
  if (queue.length === 1) refusal = null;
  if (shutOut) complain(shutOut, queue.length);
  carryOn();
});

htmx.defineExtension("morph", {
  isInlineSwap: () => false,
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    morphChildren(target, fragment);
    return [...target.children];
  },
});

live.addEventListener("htmx:beforeSwap", ({ detail: { target, shouldSwap, xhr } }) => {
  if (target !== live || !shouldSwap) return;
  const tap = sending;
  const refused = xhr.status === 422;
  shown = Math.max(shown, Number(xhr.getResponseHeader("X-Revision")));
  wanted = Math.floor(wanted);
  if (tap.path) answered({ refused });
  if (tap.path && !refused && !isStillTyping(tap)) saved(tap.formId);
  const movesOn = Boolean(tap.path) && !tap.taps && !refused;
  const [putBack, guard, goBack] = [holdEntries(), guardTaps(), holdPlace()];
  afterwards = () => {
    // A refusal stays up until the player's next action, whatever else happens meanwhile.
    refusal = live.querySelector("[data-refusal]")?.cloneNode(true) ?? refusal;
    if (refusal && !live.querySelector("[data-refusal]")) live.prepend(refusal.cloneNode(true));
    putBack();
    showQueue();
    const question = movesOn && live.querySelector("[data-next-question]");
    if (movesOn) letGo();
    else goBack();
    if (!movesOn) guard();
    if (question) {
      question.scrollIntoView({ block: "start" });
      // The answer comes back faster than a double tap, whose second half must not roll again.
      live.classList.add("settling");
      setTimeout(() => live.classList.remove("settling"), DOUBLE_TAP);
    }
    if (spoken() !== said) announce.textContent = said = spoken();
  };
});

live.addEventListener("htmx:afterSwap", () => {
  afterwards?.();
  afterwards = null;
});

function connect() {
  hangUp();
  if (shutOut) return;
  stream = new EventSource(live.dataset.stream);
  watchdog = setTimeout(lost, SILENCE);
  stream.onerror = lost;
  stream.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE);
    if (stalled && !offline.hidden) retry = setTimeout(carryOn, RETRY);
    offline.hidden = true;
    wanted = Math.max(wanted, Number(data));
    next();
  };
}

function hangUp() {
  stream?.close();
  clearTimeout(watchdog);
}

function lost() {
  // A stream that was turned away does not say why, so the page asks.
  if (stream?.readyState === EventSource.CLOSED) wanted = Math.max(wanted, shown + 0.5);
  hangUp();
  offline.hidden = Boolean(shutOut);
  watchdog = setTimeout(connect, 1000 + Math.random() * 1000);
  next();
}

// No update is fetched from under a finger.
live.addEventListener("pointerdown", () => (touching = true));
for (const event of ["pointerup", "pointercancel", "focusout"]) {
  document.addEventListener(event, () =>
    setTimeout(() => {
      touching &&= event === "focusout";
      next();
    }, 50),
  );
}

// A browser allows six connections to a host, so a hidden tab gives its one up.
document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : connect()));
window.addEventListener("offline", lost);
window.addEventListener("online", connect);
if (!document.hidden) connect();
