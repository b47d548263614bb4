// Keeps a copy of each page that holds `data-opens-offline`, as it was last drawn, for worker.js to
// serve. A link on it with `data-keep-offline` names another. Each copy is a cache, named for its
// address, that also holds its styles, scripts and pictures.

import { account, isCopy, isOwner, titleOf } from "./stored.js";

const NO_CONNECTION = "/offline/";
const KEPT = "/kept"; // A copy asks for its files under this, so the worker leaves all others alone.
const MOST_COPIES = 8;
const MOST_FILES = 100;
const A_DAY_MS = 24 * 60 * 60 * 1000;
const FILES = "script[src], link[rel=stylesheet], link[rel=icon], img[src^='/']";
const IMPORTS = /(?:^import\b[^"]*"|url\(["']?)([\w./-]+\.\w+)["')]/gm;
const fetched = new Set();
let turn = Promise.resolve();

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const copyOf = (address) => caches.match(address, { cacheName: address });
// A copy is a convenience, so a full phone or a lost link is not an error.
const inTurn = (work) => (turn = turn.then(work).catch(() => {}));

// The kept pages, newest first.
export async function copies() {
  const found = [];
  for (const address of await caches.keys()) {
    const about = (await copyOf(address))?.headers.get("X-Copy");
    if (about && address !== NO_CONNECTION) found.push({ address, ...JSON.parse(decodeURIComponent(about)) });
  }
  return found.sort((one, other) => other.at - one.at);
}

async function keep(address, page) {
  if (!isOwner() || page.body.dataset.account !== account) return;
  if (!page.querySelector("[data-opens-offline]")) return caches.delete(address);
  const at = Date.now();
  page.body.dataset.keptAt = address === NO_CONNECTION ? "" : at;
  page.querySelectorAll("[data-refusal], .notice[role=status]").forEach((message) => message.replaceWith());
  const files = claimFiles(page);
  const cache = await caches.open(address);
  const about = encodeURIComponent(JSON.stringify({ at, title: titleOf(page) }));
  const headers = { "X-Copy": about, Date: new Date(at).toUTCString() };
  await cache.put(address, new Response(`<!DOCTYPE html>${page.documentElement.outerHTML}`, { headers }));
  keepFiles(cache, address, files).catch(() => {});
  if (address === location.pathname + location.search) keepLinked(page).catch(() => {});
  for (const old of (await copies()).slice(MOST_COPIES)) await caches.delete(old.address);
}

// Has a page ask for its files under KEPT, and returns their real addresses.
function claimFiles(page) {
  const files = [...page.querySelectorAll(FILES)].map((element) => {
    const name = element.matches("link") ? "href" : "src";
    const path = element.getAttribute(name).replace(new RegExp(`^${KEPT}`), "");
    element.setAttribute(name, KEPT + path);
    return new URL(path, location).href;
  });
  return [...new Set(files)].slice(0, MOST_FILES);
}

// Adds the files that a copy lacks, and then drops those that it no longer uses.
async function keepFiles(cache, address, files) {
  const had = (await cache.keys()).map(({ url }) => url);
  if (files.every((url) => had.includes(url))) return;
  const used = new Map([[new URL(address, location).href, null]]);
  const addOnce = (url) => used.get(url) ?? used.set(url, add(url)).get(url);
  async function add(url) {
    const response = (await cache.match(url)) ?? (await fetch(url));
    if (!response.ok || response.redirected) return;
    const text = /\.(js|css)$/.test(new URL(url).pathname) ? await response.clone().text() : "";
    await Promise.all([...text.matchAll(IMPORTS)].map(([, path]) => addOnce(new URL(path, url).href)));
    if (!had.includes(url)) await cache.put(url, response);
  }
  await Promise.all(files.map(addOnce));
  for (const url of had) if (!used.has(url)) await cache.delete(url);
}

async function keepLinked(page) {
  navigator.serviceWorker.register("/worker.js").catch(() => {});
  for (const link of page.querySelectorAll("a[data-keep-offline]")) fetchAndKeep(link.getAttribute("href").split("#")[0]);
  const copy = await copyOf(NO_CONNECTION);
  if (!copy || Date.now() - Date.parse(copy.headers.get("Date")) > A_DAY_MS) return fetchAndKeep(NO_CONNECTION);
  // The page that kept it may have been left before all its files had come.
  await keepFiles(await caches.open(NO_CONNECTION), NO_CONNECTION, claimFiles(parse(await copy.text())));
}

async function fetchAndKeep(address) {
  if (fetched.has(address)) return;
  fetched.add(address);
  try {
    const response = await fetch(address, { priority: "low" });
    const page = parse(await response.text());
    if (response.status < 500) inTurn(() => keep(address, page));
  } catch {
    fetched.delete(address);
  }
}

// The server's own drawing goes into the copy, since the page on the screen also shows the waiting taps.
async function redraw({ address, html, ...state }) {
  const copy = await copyOf(address);
  if (!copy) return void (html.includes("data-opens-offline") && fetchAndKeep(address));
  const page = parse(await copy.text());
  const live = page.getElementById("live");
  if (!live || state.revision < Number(live.dataset.revision)) return;
  Object.assign(live.dataset, state);
  live.innerHTML = html;
  await keep(address, page);
}

if (account && navigator.serviceWorker && window.caches) {
  const here = location.pathname + location.search;
  // This script runs first, so the page is still as the server drew it.
  const drawn = document.querySelector("[data-opens-offline]") && document.documentElement.outerHTML;
  if (!isCopy) inTurn(() => (drawn ? keep(here, parse(drawn)) : caches.delete(here)));
  document.addEventListener("drawn", ({ detail }) => inTurn(() => redraw(detail)));
  document.addEventListener("outdated", () => inTurn(() => caches.delete(here)));
}
