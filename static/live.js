// Keeps #live up to date. The server pushes each change as HTML, and the page fetches itself only
// when it is told to. One request is in flight at a time, and the player's taps go first.

import { morphChildren } from "./morph.js";
import { guardTaps, holdInputs, holdScroll, releaseScroll, markSaved } from "./steady.js";
import { DOUBLE_TAP_MS, dequeue, isStillTyping, leaveIfAsked, queue, showQueue } from "./taps.js";

const STREAM_TIMEOUT_MS = 35000; // The server sends an event at least every 15 s.
const RETRY_MS = 5000;
const live = document.getElementById("live");
const offline = document.getElementById("offline");
const announce = document.getElementById("announce");
let shownRevision = Number(live.dataset.revision);
let pushed = null; // The latest event that has yet to be drawn.
let mustAsk = false;
let sending = null; // The tap in flight, or {} for an update.
let stalled = false;
let fatalStatus = 0; // The status with which the page was turned away for good.
let touching = false;
let refusal = null;
let stream, watchdog, retryTimer, afterSwap;
let announced = announcement();

function announcement() {
  return live.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ").trim() ?? "";
}

function sendNext() {
  if (sending || stalled || fatalStatus) return;
  const picking = live.contains(document.activeElement) && document.activeElement.matches("select");
  if (queue.length) send(queue[0]);
  else if (touching || picking) leaveIfAsked();
  else if (mustAsk || (pushed?.revision > shownRevision && pushed.html === null)) send({});
  else {
    if (pushed?.revision > shownRevision) draw(pushed);
    pushed = null;
    leaveIfAsked();
  }
}

function draw({ revision, html }) {
  beforeDrawing({}, revision, false);
  htmx.swap(live, html, { swapStyle: "morph", settleDelay: 0 }, { contextElement: live });
}

function send(tap) {
  sending = tap;
  const request = { source: live, target: live, values: tap.values, swap: "morph" };
  htmx.ajax(tap.path ? "post" : "get", tap.path ?? live.dataset.source, request).catch(() => {});
}

function resume() {
  clearTimeout(retryTimer);
  stalled = false;
  sendNext();
}

function handleResponse(tap, { status }) {
  sending = null;
  const unanswered = status === 0 || status >= 500;
  if (status === 401 || (!tap.path && status > 401 && status < 500 && status !== 422)) {
    fatalStatus = status;
    disconnect();
    offline.hidden = true;
  } else if (unanswered) {
    stalled = true;
    if (!tap.path || navigator.onLine) retryTimer = setTimeout(resume, tap.path ? RETRY_MS : 2000);
  } else if (status >= 400 && status !== 422) {
    dequeue({ refused: true });
    mustAsk = true; // The refresh takes back what the tap showed.
  } else if (tap.path && tap === queue[0]) {
    dequeue({ refused: false }); // The response had nothing to draw.
  }
  if (status === 200 || status === 204 || status === 422) {
    if (!queue.length && tap.path) hideError();
    leaveIfAsked();
  } else if (tap.path || fatalStatus) {
    showError(status, queue.length, resume);
  }
  sendNext();
}

live.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
  const tap = sending;
  if (target === live) xhr.addEventListener("loadend", () => handleResponse(tap, xhr));
});

live.addEventListener("tapped", () => {
  if (queue.length === 1) refusal = null;
  if (fatalStatus) showError(fatalStatus, queue.length);
  resume();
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
  mustAsk = false;
  follow(xhr.getResponseHeader("X-Source"), xhr.getResponseHeader("X-Stream"));
  beforeDrawing(sending, Number(xhr.getResponseHeader("X-Revision")), xhr.status === 422);
});

// Notes what the player is in the middle of, to put it back once the page has been redrawn.
function beforeDrawing(tap, revision, refused) {
  shownRevision = Math.max(shownRevision, revision);
  if (tap.path) dequeue({ refused });
  if (tap.path && !refused && !isStillTyping(tap)) markSaved(tap.formId);
  const movesOn = Boolean(tap.path) && !tap.taps && !refused;
  const [restoreInputs, guard, restoreScroll] = [holdInputs(), guardTaps(), holdScroll()];
  afterSwap = () => {
    // A refusal stays up until the player's next action, whatever else happens meanwhile.
    refusal = live.querySelector("[data-refusal]")?.cloneNode(true) ?? refusal;
    if (refusal && !live.querySelector("[data-refusal]")) live.prepend(refusal.cloneNode(true));
    restoreInputs();
    showQueue();
    const question = movesOn && live.querySelector("[data-next-question]");
    if (movesOn) releaseScroll();
    else {
      restoreScroll();
      guard();
    }
    if (question) {
      question.scrollIntoView({ block: "start" });
      // The answer comes back faster than a double tap, whose second half must not roll again.
      live.classList.add("settling");
      setTimeout(() => live.classList.remove("settling"), DOUBLE_TAP_MS);
    }
    if (announcement() !== announced) announce.textContent = announced = announcement();
  };
}

live.addEventListener("htmx:afterSwap", () => {
  afterSwap?.();
  afterSwap = null;
});

// A tap can change what the page is drawn from, as "Roll the rest" does when it stops for a choice.
function follow(source, address) {
  const moved = source !== live.dataset.source;
  Object.assign(live.dataset, { source, stream: address });
  if (moved && !document.hidden) connect();
}

function connect() {
  disconnect();
  if (fatalStatus) return;
  stream = new EventSource(live.dataset.stream);
  watchdog = setTimeout(reconnectSoon, STREAM_TIMEOUT_MS);
  stream.onerror = reconnectSoon;
  stream.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(reconnectSoon, STREAM_TIMEOUT_MS);
    if (stalled && !offline.hidden) retryTimer = setTimeout(resume, RETRY_MS);
    offline.hidden = true;
    const event = JSON.parse(data);
    if (event.revision) pushed = event;
    if (event.closed) mustAsk = true;
    if ("badge" in event) document.getElementById("badge").innerHTML = event.badge;
    sendNext();
  };
}

function disconnect() {
  stream?.close();
  clearTimeout(watchdog);
}

function reconnectSoon() {
  // A stream that was turned away does not say why, so the page asks.
  if (stream?.readyState === EventSource.CLOSED) mustAsk = true;
  disconnect();
  offline.hidden = Boolean(fatalStatus);
  watchdog = setTimeout(connect, 1000 + Math.random() * 1000);
  sendNext();
}

// No update is drawn while a finger is on the page.
live.addEventListener("pointerdown", () => (touching = true));
for (const event of ["pointerup", "pointercancel", "focusout"]) {
  document.addEventListener(event, () =>
    setTimeout(() => {
      touching &&= event === "focusout";
      sendNext();
    }, 50),
  );
}

// A browser allows six connections to a host, so a hidden tab closes its stream.
document.addEventListener("visibilitychange", () => (document.hidden ? disconnect() : connect()));
window.addEventListener("offline", reconnectSoon);
window.addEventListener("online", connect);
if (!document.hidden) connect();
