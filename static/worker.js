// The service worker. When a page does not come, it serves the copy that copies.js has kept.
// It stores nothing itself, so an upgrade leaves the copies as they are. The server defines POLICY.

const COPY_AFTER_MS = 3000;
const GIVE_UP_AFTER_MS = 15000;
const KEPT = "/kept";

self.addEventListener("install", (event) => {
  self.skipWaiting();
  // Where a browser knows routes, no other request so much as wakes the worker.
  const routes = [
    { condition: { requestMode: "navigate", requestMethod: "GET" }, source: "fetch-event" },
    { condition: { urlPattern: `${KEPT}/*` }, source: "fetch-event" },
    { condition: { urlPattern: "/*" }, source: "network" },
  ];
  event.waitUntil(event.addRoutes?.(routes).catch(() => {}));
});

// A page is then asked for while the worker is still starting.
self.addEventListener("activate", (event) => event.waitUntil(self.registration.navigationPreload?.enable()));

self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const { pathname, search } = new URL(url);
  if (method !== "GET") return;
  if (mode === "navigate") event.respondWith(page(event));
  else if (pathname.startsWith(`${KEPT}/`)) event.respondWith(file(pathname.slice(KEPT.length) + search));
});

// The body is passed on afresh, so that a script's imports are looked for under KEPT too.
async function file(path) {
  const response = (await caches.match(path, { ignoreVary: true })) ?? (await fetch(path));
  return new Response(response.body, { status: response.status, headers: { "Content-Type": response.headers.get("Content-Type") } });
}

async function page({ request, preloadResponse }) {
  const network = Promise.resolve(preloadResponse).then((early) => early ?? fetch(request));
  const within = (ms) => Promise.race([network.catch(() => null), new Promise((resolve) => setTimeout(resolve, ms))]);
  const prompt = await within(COPY_AFTER_MS);
  if (prompt && prompt.status < 500) return prompt;
  const copy = (await copyOf(request.url)) ?? (await copyOf(request.url, { ignoreSearch: true }));
  return copy ?? (await within(GIVE_UP_AFTER_MS - COPY_AFTER_MS)) ?? (await copyOf("/offline/")) ?? network;
}

async function copyOf(address, options) {
  const copy = await caches.match(address, options);
  const headers = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": POLICY, "Cache-Control": "no-store" };
  return copy?.headers.has("X-Copy") ? new Response(copy.body, { headers }) : null;
}
