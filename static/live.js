// Keeps #live up to date. The server only says that the campaign has changed; the page then
// fetches its own fragment, and puts back whatever the player was in the middle of.
"use strict";

(() => {
  const SILENCE = 35000; // The server speaks at least every 15 s.
  const DOUBLE_TAP = 350;
  const live = document.getElementById("live");
  const offline = document.getElementById("offline");
  const announce = document.getElementById("announce");
  let shown = Number(live.dataset.revision);
  let wanted = shown;
  let requests = 0;
  let touching = false;
  let stream, watchdog, kept;
  let said = spoken();

  function spoken() {
    return live.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ").trim() ?? "";
  }

  function catchUp() {
    const picking = live.contains(document.activeElement) && document.activeElement.matches("select");
    if (wanted > shown && !requests && !touching && !picking) {
      htmx.ajax("get", live.dataset.source, { source: live, target: live }).catch(() => {});
    }
  }

  function connect() {
    hangUp();
    stream = new EventSource(live.dataset.stream);
    watchdog = setTimeout(lost, SILENCE);
    stream.onerror = lost;
    stream.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(lost, SILENCE);
      offline.hidden = true;
      wanted = Math.max(wanted, Number(data));
      catchUp();
    };
  }

  function hangUp() {
    stream?.close();
    clearTimeout(watchdog);
  }

  function lost() {
    hangUp();
    offline.hidden = false;
    watchdog = setTimeout(connect, 1000 + Math.random() * 1000);
  }

  const isTick = (input) => input.type === "checkbox" || input.type === "radio";
  const nameOf = (el) =>
    el.id || `${el.form?.getAttribute("id")} ${el.name} ${isTick(el) || el.matches("button") ? el.value : ""}`;
  const fields = () => live.querySelectorAll("form[id] :is(input:not([type=hidden]), textarea, select)");

  function remember(sent) {
    const typed = new Map();
    for (const input of fields()) {
      const changed = isTick(input) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue;
      if (changed && input.form !== sent) typed.set(nameOf(input), isTick(input) ? input.checked : input.value);
    }
    const folds = new Map([...live.querySelectorAll("details[id]")].map((each) => [each.id, each.open]));
    const active = live.contains(document.activeElement) ? document.activeElement : null;
    return { typed, folds, focus: active && nameOf(active), caret: active?.selectionStart };
  }

  function restore({ typed, folds, focus, caret }) {
    for (const input of fields()) {
      if (!typed.has(nameOf(input))) continue;
      input[isTick(input) ? "checked" : "value"] = typed.get(nameOf(input));
      // Whatever the field drives, such as the odds under a modifier, must follow it again.
      if (input.hasAttribute("hx-get")) setTimeout(() => htmx.trigger(input, "input"));
    }
    for (const each of live.querySelectorAll("details[id]")) each.open = folds.get(each.id) ?? each.open;
    const active = [...live.querySelectorAll("form[id] :is(input, textarea, select, button)")].find(
      (el) => nameOf(el) === focus,
    );
    active?.focus({ preventScroll: true });
    if (active && caret != null) active.setSelectionRange(caret, caret);
  }

  live.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
    requests += 1;
    xhr.addEventListener("loadend", () => {
      requests -= 1;
      if (xhr.status >= 400 && xhr.status < 500 && xhr.status !== 422) wanted = shown; // No use asking again.
      setTimeout(catchUp, xhr.status === 200 ? 0 : 2000);
    });
  });

  live.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target !== live || !detail.shouldSwap) return;
    const { xhr, requestConfig: { verb, elt } } = detail;
    const revision = Number(xhr.getResponseHeader("X-Revision"));
    const refused = xhr.status === 422;
    if (revision < shown && !refused) {
      detail.shouldSwap = false; // Overtaken by a newer answer.
      return;
    }
    shown = Math.max(shown, revision);
    kept = { ...remember(verb === "post" && !refused ? elt : null), own: verb === "post", refused };
    // A refusal stays up until the player's next action, whatever the others do meanwhile.
    kept.refusal = verb === "get" && live.querySelector("[data-refusal]");
    live.classList.toggle("fresh", kept.own && !refused);
  });

  live.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target !== live || !kept) return;
    restore(kept);
    if (kept.refusal) live.prepend(kept.refusal);
    const next = kept.own && !kept.refused && live.querySelector("[data-next-question]");
    if (next) {
      next.scrollIntoView({ block: "start" });
      // The answer comes back faster than a double tap, whose second half must not roll again.
      live.classList.add("settling");
      setTimeout(() => live.classList.remove("settling"), DOUBLE_TAP);
    }
    if (spoken() !== said) announce.textContent = said = spoken();
    kept = null;
  });

  // Nothing is swapped from under a finger.
  live.addEventListener("pointerdown", () => (touching = true));
  for (const event of ["pointerup", "pointercancel", "focusout"]) {
    document.addEventListener(event, () =>
      setTimeout(() => {
        touching &&= event === "focusout";
        catchUp();
      }, 50),
    );
  }

  // A browser allows six connections to a host, so a hidden tab gives its one up.
  document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : connect()));
  window.addEventListener("offline", lost);
  window.addEventListener("online", connect);
  if (!document.hidden) connect();
})();
