// Keeps #live up to date. The server pushes each change as HTML, and the page fetches itself only
// when it is told to. While taps of its own are waiting, it draws only their answers.

import { morphChildren } from "./morph.js";
import { address, hurry, isSending, tell } from "./outbox.js";
import { drawingIn, refusalIn, request } from "./request.js";
import { guardTaps, holdInputs, holdScroll, releaseScroll, markSaved, startAtTop } from "./steady.js";
import { DOUBLE_TAP_MS, isStillTyping, queue, readQueue, showQueue } from "./taps.js";

const STREAM_TIMEOUT_MS = 35000; // The server sends an event at least every 15 s.
const RETRY_MS = 2000;
const live = document.getElementById("live");
const announce = document.getElementById("announce");
let shownRevision = Number(live.dataset.revision);
let pushed = null; // The latest event that has yet to be drawn.
let mustAsk = false;
let asking = false;
let fatalStatus = 0; // The status with which the page was turned away.
let touching = false;
let refusal = null;
let shownTaps = [];
let lost = false;
let stream, watchdog, retryTimer, afterSwap;
let announced = announcement();

function announcement() {
  return live.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ").trim() ?? "";
}

function update() {
  const picking = live.contains(document.activeElement) && document.activeElement.matches("select");
  if (!(queue.length || asking || retryTimer || fatalStatus || touching || picking || document.hidden)) {
    const news = pushed?.revision > shownRevision && pushed;
    pushed = null;
    if (mustAsk || news.html === null) ask();
    else if (news) drawUpdate({ revision: news.revision, html: news.html });
  }
  live.classList.toggle("htmx-request", asking || (isSending() && queue.length > 0));
}

async function ask() {
  [asking, mustAsk] = [true, false];
  const answer = await request(live.dataset.source);
  const [{ status }, drawing] = [answer, drawingIn(answer)];
  asking = false;
  if (status === 0 || status >= 500) {
    mustAsk = true;
    retryTimer = setTimeout(() => {
      retryTimer = null;
      update();
    }, RETRY_MS);
  } else if (status >= 400 && !drawing) {
    turnAway(answer);
  } else if (!movesAway(answer) && drawing?.revision >= shownRevision) {
    if (queue.length) mustAsk = true;
    else drawUpdate(drawing);
  }
  update();
}

function turnAway(answer) {
  fatalStatus = answer.status;
  disconnect();
  tell("link", { lost: false, caughtUp: true });
  if (fatalStatus !== 401) tell("outdated");
  showError(fatalStatus, queue.length, null, fatalStatus !== 401 && refusalIn(answer).why);
}

// Follows an answer that sends the player elsewhere, or says that the scripts have been upgraded.
function movesAway({ headers }) {
  const [elsewhere, upgraded] = [headers.get("HX-Redirect"), headers.has("HX-Refresh")];
  if (elsewhere) location.assign(elsewhere);
  else if (upgraded) {
    tell("outdated"); // Over a slow link, the reload would bring back the old copy.
    location.reload();
  }
  return Boolean(elsewhere) || upgraded;
}

function drawUpdate(drawing) {
  draw(drawing);
  tell("drawn", { ...drawing, address: address() });
}

document.addEventListener("answered", ({ detail: { tap, answer, refused, aside } }) => {
  const drawing = drawingIn(answer);
  if (tap.address !== address() || movesAway(answer) || !drawing) return;
  shownTaps = shownTaps.filter((id) => id !== tap.id);
  mustAsk = false;
  readQueue();
  if (!refused && !isStillTyping(tap)) markSaved(tap.formId);
  draw(drawing, { movesOn: !tap.taps && !refused, aside });
});

document.addEventListener("outbox", () => {
  showQueue();
  // A tap that has left the queue with no answer to draw is still on the page as it was made.
  const ids = queue.map(({ id }) => id);
  mustAsk ||= shownTaps.some((id) => !ids.includes(id));
  shownTaps = ids;
  update();
});

live.addEventListener("tapped", () => queue.length || (refusal = null));

htmx.defineExtension("morph", {
  isInlineSwap: () => false,
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    morphChildren(target, fragment);
    return [...target.children];
  },
});

// Notes what the player is in the middle of, redraws the page, and puts that back.
function draw({ html, revision, source, stream: ticket }, { movesOn, aside } = {}) {
  shownRevision = Math.max(shownRevision, revision);
  if (ticket) follow(source, ticket);
  const [restoreInputs, guard, restoreScroll] = [holdInputs(), guardTaps(), holdScroll()];
  const screen = live.querySelector("[data-screen]");
  afterSwap = () => {
    if (aside) live.querySelector("[data-refusal]")?.replaceWith();
    // A refusal stays up until the player's next action, whatever else happens meanwhile.
    refusal = live.querySelector("[data-refusal]")?.cloneNode(true) ?? refusal;
    if (refusal && !live.querySelector("[data-refusal]")) live.prepend(refusal.cloneNode(true));
    restoreInputs();
    showQueue();
    const question = movesOn && live.querySelector("[data-next-question]");
    if (movesOn) releaseScroll();
    else {
      // A screen that has given way to another, as the play screen does to the report, has no place to keep.
      if (screen && !live.querySelector("[data-screen]")) startAtTop();
      else restoreScroll();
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
  htmx.swap(live, html, { swapStyle: "morph", settleDelay: 0 }, { contextElement: live });
}

live.addEventListener("htmx:afterSwap", () => {
  afterSwap?.();
  afterSwap = null;
});

// A tap can change what the page is drawn from, as "Roll the rest" does when it stops for a choice.
function follow(source, ticket) {
  const moved = source !== live.dataset.source;
  Object.assign(live.dataset, { source, stream: ticket });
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
    if (lost) hurry();
    lost = false;
    tell("link", { lost, caughtUp: true });
    const event = JSON.parse(data);
    if (event.revision) pushed = event;
    if (event.closed) mustAsk = true;
    if ("badge" in event) document.getElementById("badge").innerHTML = event.badge;
    update();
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
  lost = !fatalStatus;
  tell("link", { lost });
  watchdog = setTimeout(connect, 1000 + Math.random() * 1000);
  update();
}

// No update is drawn while a finger is on the page.
live.addEventListener("pointerdown", () => (touching = true));
for (const event of ["pointerup", "pointercancel", "focusout"]) {
  document.addEventListener(event, () =>
    setTimeout(() => {
      touching &&= event === "focusout";
      update();
    }, 50),
  );
}

// A browser allows six connections to a host, so a hidden tab closes its stream.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return disconnect();
  if (fatalStatus === 401) {
    fatalStatus = 0; // The player may have signed in from another tab.
    hideError();
  }
  connect();
});
window.addEventListener("offline", reconnectSoon);
window.addEventListener("online", connect);
if (!document.hidden) connect();
