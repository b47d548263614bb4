// Keeps what the player is doing as it was, while the page is redrawn around it.

const live = document.getElementById("live");
const CONTROLS = "button, summary, input:not([type=hidden]), textarea, select";
const REACTION_MS = 700;
const dirtyForms = new Set(); // The ids of the forms with something in them that has not been saved.
let touched;

live.addEventListener("pointerdown", ({ target }) => (touched = target.closest(CONTROLS)));
live.addEventListener("input", ({ target }) => target.form?.id && dirtyForms.add(target.form.id));

export const isCheckable = (input) => input.type === "checkbox" || input.type === "radio";
const fieldKey = (input) => `${input.form.id} ${input.name} ${isCheckable(input) ? input.value : ""}`;
const fields = () => [...live.querySelectorAll("form[id] :is(input:not([type=hidden]), textarea, select)")];

export function markUnsaved(formId) {
  dirtyForms.add(formId);
}

export function markSaved(formId) {
  dirtyForms.delete(formId);
}

// Returns a function that puts back what was typed and ticked. Other forms go back to the server's.
export function holdInputs() {
  const typed = new Map(fields().map((input) => [fieldKey(input), isCheckable(input) ? input.checked : input.value]));
  return () => {
    for (const form of live.querySelectorAll("form")) if (!dirtyForms.has(form.id)) form.reset();
    for (const input of fields().filter((field) => dirtyForms.has(field.form.id))) {
      const value = typed.get(fieldKey(input));
      if (isCheckable(input)) input.checked = Boolean(value);
      else if (value !== undefined && input.value !== value) input.value = value;
      // Whatever the field drives, such as the odds under a modifier, must follow it again.
      if (input.hasAttribute("hx-get")) setTimeout(() => htmx.trigger(input, "input"));
    }
  };
}

// Returns a function that brings the controls on the screen back to where they are now.
export function holdScroll() {
  const distance = ({ control, top }) => (control === touched ? -1 : Math.abs(top - innerHeight / 2));
  const candidates = [...live.querySelectorAll(CONTROLS)]
    .filter((control) => control.offsetParent && !control.closest(".dock"))
    .map((control) => ({ control, top: control.getBoundingClientRect().top, form: control.form?.id }))
    .filter(({ top }) => top >= 0 && top < innerHeight)
    .sort((one, other) => distance(one) - distance(other));
  live.style.minHeight = `${live.offsetHeight}px`;
  return () => {
    const anchor = candidates.find(({ control, form }) => control.offsetParent && control.form?.id === form);
    if (!anchor) return releaseScroll();
    const drift = () => anchor.control.getBoundingClientRect().top - anchor.top;
    const padding = parseFloat(live.style.paddingTop) || 0;
    // At the top of the page there is nothing to scroll back into, so room is left instead.
    live.style.paddingTop = `${Math.max(0, padding - drift() - scrollY)}px`;
    live.style.minHeight = `${live.offsetHeight + Math.max(0, drift())}px`;
    scrollBy(0, drift());
  };
}

// Returns a function after which a control that has arrived or moved takes no tap for a moment:
// such a tap was aimed at what was there before.
export function guardTaps() {
  const places = () => new Map([...live.querySelectorAll("button, summary")].map((control) => [control, control.getBoundingClientRect()]));
  const before = places();
  return () => {
    for (const [control, now] of places()) {
      const earlier = before.get(control);
      if (now.height && !(earlier?.height && Math.hypot(now.x - earlier.x, now.y - earlier.y) < earlier.height / 2)) {
        control.animate({ pointerEvents: ["none", "none"], opacity: [0.4, 1] }, REACTION_MS);
      }
    }
  };
}

export function releaseScroll() {
  live.style.paddingTop = live.style.minHeight = "";
}

export function startAtTop() {
  releaseScroll();
  scrollTo(0, 0);
}
