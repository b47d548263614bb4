// Runs the print button, and refuses a file that is too large before it is sent.
"use strict";

document.querySelector("[data-print]")?.addEventListener("click", () => print());

document.querySelector("[data-most-bytes]")?.addEventListener("change", ({ target }) => {
  const { mostBytes, tooLarge } = target.dataset;
  target.setCustomValidity(target.files[0]?.size > Number(mostBytes) ? tooLarge : "");
  target.reportValidity();
});
