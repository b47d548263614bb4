// Tells the player, at the top of any page, of a lost connection, and of taps that wait or were refused.

import { SLOW_MS, dismiss, setAside, trouble, waiting } from "./outbox.js";
import { account, hasUnstored, owner, records, timeOf } from "./stored.js";

const OBSTACLES = {
  0: "you reconnect",
  503: "the site’s database answers",
  507: "the site’s disk has room. Tell whoever runs the site",
};
const line = element("p", { role: "status", hidden: true });
const list = element("div", { role: "alert", hidden: true });
const holder = element("div", { id: "waiting-taps" }, line, list);
let copiedAt = Number(document.body.dataset.keptAt);
let disconnected = false;
let slow = false;
let slowTimer = null;
let listed = "";
let signedOut = false;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const counted = (count) => (count === 1 ? "1 tap is waiting" : `${count} taps are waiting`);

function sentence(count) {
  const they = count === 1 ? "It" : "They";
  if (!account) return count ? `${counted(count)}. ${they} will be lost if another account signs in.` : "";
  if (trouble === 401) return "";
  if (count && (slow || copiedAt || trouble !== null)) {
    if (hasUnstored("tap")) return `${counted(count)}. Keep this page open: this phone cannot store it.`;
    if (copiedAt) return `A copy from ${timeOf(copiedAt)}. ${counted(count)} to be sent.`;
    return trouble in OBSTACLES ? `${counted(count)}. ${they} will be sent when ${OBSTACLES[trouble]}.` : `${counted(count)} to be sent.`;
  }
  if (copiedAt) return `Not connected. This is a copy from ${timeOf(copiedAt)}.`;
  return disconnected ? "Not connected. This page will catch up by itself." : "";
}

function item(tap) {
  const choices = [button("Send it", () => dismiss([tap], { send: true })), button("Discard", () => dismiss([tap]))];
  return element(
    "li",
    {},
    element("b", {}, `${tap.again ? "Waiting" : "Refused"}: ${tap.label}`),
    element("span", {}, `${tap.why} `, tap.link && element("a", { href: tap.link }, "Go there")),
    element("small", {}, `${tap.title}, ${timeOf(tap.at)}`),
    tap.again && element("div", { className: "row" }, ...choices),
  );
}

function showSetAside(taps) {
  const refused = taps.filter((tap) => !tap.again);
  const seen = refused.length && button("OK", () => dismiss(refused));
  list.replaceChildren(element("ul", { tabIndex: 0 }, ...taps.map(item)), seen || "");
  list.hidden = !taps.length;
}

function showSlow() {
  slow = true;
  show();
}

function show() {
  const count = account ? waiting().length : records("tap", owner()).length;
  if (count) slowTimer ??= setTimeout(showSlow, SLOW_MS);
  else [slow, slowTimer] = [false, clearTimeout(slowTimer)];
  if (trouble === 401) showError(401, count);
  else if (signedOut) hideError();
  signedOut = trouble === 401;

  const [text, aside] = [sentence(count), setAside()];
  const ids = aside.map(({ id }) => id).join();
  if (text === line.textContent && ids === listed) return;
  // The page makes room, and scrolls by as much, so that nothing moves under a finger.
  const top = () => document.querySelector("main").getBoundingClientRect().top;
  const before = top();
  Object.assign(line, { textContent: text, hidden: !text });
  if (ids !== listed) showSetAside(aside);
  listed = ids;
  document.documentElement.style.setProperty("--waiting-height", `${holder.offsetHeight}px`);
  if (document.readyState === "complete") scrollBy(0, top() - before);
}

document.body.prepend(holder);
document.addEventListener("outbox", show);
document.addEventListener("link", ({ detail: { lost, caughtUp } }) => {
  disconnected = lost;
  if (caughtUp) copiedAt = 0;
  show();
});

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("[action$='/logout/']")) return;
  const count = waiting().length + setAside().filter((tap) => tap.again).length;
  const losses = [count && `${counted(count)} to be sent.`, records("draft").length && "A table has changes that are not saved."];
  if (losses.some(Boolean) && !confirm(`${losses.filter(Boolean).join(" ")} If you sign out, that is lost. Sign out anyway?`)) {
    event.preventDefault();
    event.submitter?.classList.remove("unsaved");
  }
});
