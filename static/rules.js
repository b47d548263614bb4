// The Rules page's search, as you type. campaign/views/rulebook.py does the same without script.

const form = document.getElementById("rules-search");
const matches = document.getElementById("matches");
const chapters = [...document.querySelectorAll(".chapter")];
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "");

const topics = [...document.querySelectorAll(".topic")].map((fold) => {
  const title = fold.querySelector("[data-title]").textContent;
  const lines = [...fold.querySelectorAll("[data-line]")];
  return { fold, lines: lines.map((line) => [line.closest("tr, p"), plain(`${title} ${line.textContent}`)]) };
});

function search() {
  const words = plain(form.q.value).split(/\s+/).filter(Boolean);
  const searching = words.length > 0;
  let count = 0;
  for (const { fold, lines } of topics) {
    for (const [row, text] of lines) row.hidden = !words.every((word) => text.includes(word));
    const found = lines.filter(([row]) => !row.hidden).length;
    Object.assign(fold, { hidden: !found, open: searching });
    count += found;
  }
  for (const chapter of chapters) {
    chapter.hidden = !chapter.querySelector(".topic:not([hidden])");
    chapter.open = searching || chapter === chapters[0];
  }
  matches.textContent = searching ? `${count || "No"} match${count === 1 ? "" : "es"}` : "";
}

function openLinkedTopic() {
  const topic = topics.find(({ fold }) => fold.id && location.hash === `#${encodeURIComponent(fold.id)}`)?.fold;
  if (!topic) return;
  topic.open = topic.parentElement.open = true;
  topic.scrollIntoView();
}

form.addEventListener("input", search);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  form.q.blur(); // Puts a phone's keyboard away.
});
// Back can refill the box, and so can a quick thumb before this script has come.
addEventListener("pageshow", () => form.q.value !== form.q.defaultValue && search());
addEventListener("hashchange", openLinkedTopic);
openLinkedTopic();
