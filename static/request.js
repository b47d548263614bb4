// Asks the server for a live page's part, or posts a tap, as the account that this page was drawn for.

import { account, cookie } from "./stored.js";

const TIMEOUT_MS = 15000;
const NO_ANSWER = { status: 0, headers: new Headers(), html: "" };
const REASONS = { 403: "That is not allowed.", 404: "That is no longer here." };

// The answer's status is 0 if none came, or if it was not the site's, as a Wi-Fi's sign-in page is not.
export async function request(path, values, controller = new AbortController()) {
  const own = JSON.parse(document.getElementById("live")?.getAttribute("hx-headers") ?? "{}");
  // Signing in changes the CSRF token, so a tap takes today's and not the one that it was made with.
  const csrf = cookie("csrftoken") ?? "";
  const headers = { ...own, "HX-Request": "true", "X-Account": account, "X-CSRFToken": csrf };
  const post = values && { method: "POST", body: new URLSearchParams(values) };
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(path, { headers, signal: controller.signal, ...post });
    const { status } = response;
    if (!response.headers.has("X-Account") && ![503, 507].includes(status)) return NO_ANSWER;
    if (values && !csrf && status === 403) return NO_ANSWER; // The next page with a form sets the cookie.
    return { status, headers: response.headers, html: await response.text() };
  } catch {
    return NO_ANSWER;
  } finally {
    clearTimeout(timer);
  }
}

// The live part in an answer, with where it is drawn from. Null if the answer is something else.
export function drawingIn({ headers, html }) {
  const [revision, source, stream] = ["X-Revision", "X-Source", "X-Stream"].map((name) => headers.get(name));
  return stream && { html, revision: Number(revision), source, stream };
}

// Why the server said no, and the address at which that can be dealt with, if it gave one.
export function refusalIn({ status, html }) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const said = page.querySelector("[data-refusal]") ?? page.querySelector(status === 403 ? "main h1 + p" : ".errorlist");
  const link = said?.querySelector("a");
  link?.replaceWith();
  return { why: said?.textContent.trim() ?? REASONS[status] ?? "The site could not do that.", link: link?.getAttribute("href") };
}
