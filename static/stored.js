// What this phone stores for the account that is signed in. Each record has a key of its own, so
// that two tabs never write over each other. Signing out, or in as someone else, wipes them all.

export const { account } = document.body.dataset;
export const isCopy = "keptAt" in document.body.dataset;
const unstored = new Map(); // What the phone would not store, which lasts only as long as the page.

export const owner = () => localStorage.getItem("owner");
export const isOwner = () => account === owner();
export const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const titleOf = (page) => page.title.replace(/ · [^·]*$/, ""); // Without the site's name.
export const hasUnstored = (kind) => [...unstored.keys()].some((key) => key.startsWith(`${account} ${kind} `));

// The records of one kind, oldest first.
export function records(kind, whose = account) {
  const keys = new Set([...Object.keys(localStorage), ...unstored.keys()].filter((key) => key.startsWith(`${whose} ${kind} `)));
  const found = [...keys].map((key) => JSON.parse(unstored.get(key) ?? localStorage.getItem(key))).filter(Boolean);
  return found.sort((one, other) => one.at - other.at || one.id.localeCompare(other.id));
}

// A record has an `id`, and the time `at` which it was made. A later release must still read it.
export function store(kind, record) {
  const [key, text] = [`${account} ${kind} ${record.id}`, JSON.stringify(record)];
  if (isOwner() && write(key, text)) unstored.delete(key);
  else unstored.set(key, text);
}

export function forget(kind, { id }) {
  unstored.delete(`${account} ${kind} ${id}`);
  localStorage.removeItem(`${account} ${kind} ${id}`);
}

// A record's time, as a player would say it.
export function timeOf(at) {
  const day = new Date(at).toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  return new Date(at).toLocaleString("en-GB", { ...day, hour: "2-digit", minute: "2-digit" });
}

function write(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

function wipe() {
  for (const key of Object.keys(localStorage)) if (/^(\d+ |owner$)/.test(key)) localStorage.removeItem(key);
  window.caches?.keys().then((names) => names.forEach((name) => caches.delete(name)));
}

// The server sets this cookie on signing out. A session that only expires wipes nothing.
if (cookie("signed_out")) {
  wipe();
  document.cookie = "signed_out=; path=/; max-age=0";
}
if (account && !isCopy && !isOwner()) {
  if (owner()) wipe();
  write("owner", account);
}
