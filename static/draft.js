// A form with `data-draft` holds edits that only its Save button keeps. Until then the phone stores
// them, and brings them back. The attribute's value names the version that is being edited.

import { forget, records, store, timeOf } from "./stored.js";

const form = () => document.querySelector("[data-draft]");
const notice = document.getElementById("restored");
const id = location.pathname;
const earlier = records("draft").find((draft) => draft.id === id);
const current = form().dataset.draft;
let drafting = false;

function keep() {
  const values = [...new FormData(form())].filter(([name]) => !name.endsWith("token"));
  if (drafting) store("draft", { id, at: Date.now(), version: earlier?.version ?? current, values });
}

function drop() {
  drafting = false;
  forget("draft", { id });
}

// The server draws the form again from what it held, with the same row open.
async function restore({ at, version, values }) {
  const [fresh, sent] = [form(), new FormData()];
  values.forEach(([name, value]) => sent.append(name, value));
  await htmx.ajax("post", id, { source: fresh, target: fresh, values: sent, swap: "outerHTML" }).catch(() => {});
  drafting = !fresh.isConnected;
  const changed = version === current ? "" : " The table has been changed since, and saving would replace that version.";
  const outcome = drafting ? `are back.${changed}` : "could not be brought back. Reload to try again.";
  notice.querySelector("span").textContent = `Your unsaved changes from ${timeOf(at)} ${outcome}`;
  notice.hidden = false;
}

document.addEventListener("input", ({ target }) => {
  drafting ||= Boolean(target.closest("[data-draft]"));
  keep();
});
document.addEventListener("click", ({ target }) => {
  drafting ||= Boolean(target.closest("[data-draft] button:not([name=open])"));
  if (target.closest("[data-discard]")) drop();
});
document.addEventListener("htmx:afterSwap", keep);
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => xhr.getResponseHeader("HX-Redirect") && drop());
window.addEventListener("beforeunload", (event) => drafting && event.preventDefault());
if (earlier) document.addEventListener("DOMContentLoaded", () => restore(earlier));
