// Sends the account's waiting taps, one at a time and oldest first, from whichever page is open.
// A tap stays stored until it is answered, and its token makes a second sending count for nothing.
// The document hears "outbox" after any change, and "answered" for each tap that this tab has sent.

import { drawingIn, refusalIn, request } from "./request.js";
import { forget, hasUnstored, newId, records, store } from "./stored.js";

export const SLOW_MS = 3000;
const RETRY_MS = 2000;
const LATE_MS = 15 * 60 * 1000;
const MOST_FAULTS = 3; // A tap that the server keeps failing on must not hold up the others for ever.
const TAB = newId();
const CLAIM = { id: "claim", tab: TAB };
let flight = null;
let faults = 0;
let timer = null;

export let trouble = null; // The status that holds the taps up, where 0 is no connection.
export const waiting = () => records("tap");
export const setAside = () => records("aside"); // Each has a `why`, and `again` if it may yet be sent.
export const isSending = () => Boolean(flight);
export const address = () => location.pathname + location.search;
export const tell = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));

export function add(tap) {
  const at = Math.max(Date.now(), ...waiting().map((earlier) => earlier.at + 1));
  store("tap", { ...tap, at, tab: TAB });
  sendNext();
}

export function dismiss(taps, { send = false } = {}) {
  for (const { why, link, again, ...tap } of taps) {
    if (send) add({ ...tap, waited: true });
    forget("aside", tap);
  }
  tell("outbox");
}

// The link may be back, so nothing waits for a timer, or for a request that hangs.
export function hurry() {
  if (flight && Date.now() - flight.began > SLOW_MS) flight.controller.abort("hurry");
  sendNext();
}

function sendNext() {
  clearTimeout(timer);
  timer = null;
  if (!flight) {
    // Hours later, a player may no longer want what rolls, spends or promises.
    const late = waiting().filter((tap) => tap.asksIfLate && Date.now() - tap.at > LATE_MS);
    late.forEach((tap) => putAside(tap, { why: "It waited a long time. Do you still want it?", again: true }));
    const [tap] = waiting();
    const claimed = records("sender").some(({ tab, at }) => tab !== TAB && Math.abs(Date.now() - at) < SLOW_MS);
    if (!tap) trouble = null;
    else if (claimed) sendSoon();
    else send(tap);
  }
  tell("outbox");
}

function sendSoon() {
  if (trouble !== 401) timer ??= setTimeout(sendNext, RETRY_MS);
  tell("outbox");
}

// The claim only spares other tabs the work. If two send a tap after all, it still counts once.
async function send(tap) {
  const controller = new AbortController();
  flight = { controller, began: Date.now() };
  store("sender", { ...CLAIM, at: flight.began });
  const answer = await request(tap.path, tap.values, controller);
  flight = null;
  release();
  const { status } = answer;
  faults = status === 500 ? faults + 1 : 0;
  const unanswered = [0, 401, 408, 429].includes(status) || (status >= 500 && faults < MOST_FAULTS);
  trouble = unanswered ? status : null;
  if (!unanswered) settle(tap, answer);
  if (unanswered && controller.signal.reason !== "hurry") sendSoon();
  else sendNext();
}

function settle(tap, answer) {
  const [refused, drawing, taps] = [answer.status >= 400, drawingIn(answer), waiting()];
  // A refusal that comes at once shows in the page. Any other must say which tap it was.
  const atOnce = tap.tab === TAB && !tap.waited && Date.now() - tap.at < SLOW_MS && taps.length === 1;
  const aside = refused && !(atOnce && drawing && !document.hidden && !answer.headers.has("HX-Refresh"));
  if (aside && taps.some(({ id }) => id === tap.id)) putAside(tap, { ...refusalIn(answer), again: faults > 0 });
  forget("tap", tap);
  faults = 0;
  if (drawing) tell("drawn", { ...drawing, address: tap.address });
  tell("answered", { tap, answer, refused, aside });
}

function putAside(tap, reason) {
  store("aside", { ...tap, ...reason });
  forget("tap", tap);
}

function release() {
  if (records("sender").some(({ tab }) => tab === TAB)) forget("sender", CLAIM);
}

document.addEventListener("DOMContentLoaded", sendNext);
document.addEventListener("visibilitychange", () => document.hidden || hurry());
window.addEventListener("online", hurry);
window.addEventListener("storage", sendSoon);
window.addEventListener("pagehide", release);
window.addEventListener("beforeunload", (event) => hasUnstored("tap") && event.preventDefault());
