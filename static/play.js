// Adds the taps that are still waiting to the play screen, so that it stays right with no connection.
// The rules stay on the server: this only counts, and picks from what the page was sent.

import { queue, showQueue } from "./taps.js";

const live = document.getElementById("live");
const LIT = '[aria-pressed="true"]';

function showCount(stepper) {
  const [add, takeBack] = stepper.querySelectorAll("button");
  const most = Number(stepper.dataset.most);
  let count = Number(stepper.dataset.count);
  for (const { value } of queue.filter((tap) => tap.formId === add.form.id)) {
    count = Math.min(Math.max(count + (value === add.value) - (value === takeBack.value), 0), most);
  }
  add.querySelector("b").textContent = "countsDown" in stepper.dataset ? most - count : count;
  [add.disabled, takeBack.disabled] = [count === most, count === 0];
}

// Offers a question such as "who did it" under each fighter whom it is now about. Returns whether any was added.
function offerFollowUp(question) {
  const { asks, needs } = question.dataset;
  const added = [...question.closest(".crew").querySelectorAll(".marking")].map((marking) => {
    const [shown, wanted] = [`[data-asks="${asks}"]`, `[data-field="${needs}"] ${LIT}`].map((part) => marking.querySelector(part));
    if (!wanted) shown?.replaceWith();
    return wanted && !shown && marking.appendChild(question.cloneNode(true));
  });
  return added.some(Boolean);
}

// Once a fighter's injury is rolled their card has no such buttons, and the server's word stands.
function isStanding([id, , lost]) {
  const buttons = `#${id} [data-lost]`;
  return !(document.querySelector(buttons) ? document.querySelector(buttons + LIT) : lost);
}

function showRout(form) {
  const { lines, testers } = JSON.parse(form.dataset.rout);
  const standing = testers.filter(isStanding);
  const [line, due] = lines[testers.length - standing.length];
  form.querySelector("[data-rout-line]").textContent = due ? line + standing[0][1] : line;
  form.classList.toggle("due", due);
}

function update() {
  if (!live.querySelector("[data-follow-ups]")) return; // An onlooker has no taps.
  live.querySelectorAll(".stepper").forEach(showCount);
  live.querySelectorAll("[data-rout]").forEach(showRout);
  const added = [...live.querySelectorAll("[data-follow-ups] > *")].map(offerFollowUp);
  if (added.includes(true)) showQueue();
}

live.addEventListener("queued", update);
update();
