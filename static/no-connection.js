// Lists the pages that open without a connection.

import { copies } from "./copies.js";
import { timeOf } from "./stored.js";

for (const { address, title, at } of window.caches ? await copies() : []) {
  const row = document.getElementById("copy").content.cloneNode(true);
  row.querySelector("a").href = address;
  row.querySelector("b").textContent = title;
  row.querySelector("small").textContent = `As it was at ${timeOf(at)}`;
  document.querySelector("#copies ul").append(row);
  document.getElementById("copies").hidden = false;
}
window.addEventListener("online", () => location.reload());
