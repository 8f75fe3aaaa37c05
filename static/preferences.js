// Notes whose details were opened and how long the page was up, and moves on when a tap has
// answered all that it asks.
const PAUSE_MS = 220; // long enough to see the answer taken

const form = document.querySelector("form.intake");
const hidden = (name) =>
  form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name }));
const [field, onScreen] = [hidden("opened"), hidden("on_screen_ms")];
const opened = new Set();
const shownAt = Date.now(); // performance.now() stands still while a phone sleeps
form.addEventListener("submit", () => (onScreen.value = Date.now() - shownAt));

function note({ target }) {
  if (target.open) field.value = [...opened.add(target.dataset.about)].join(" ");
}
form.addEventListener("toggle", note, true);

// Arrow keys also click a radio, but must be free to reach the next option.
let byKeyboard = false;
let timer;
form.addEventListener("keydown", () => (byKeyboard = true));
form.addEventListener("pointerdown", () => (byKeyboard = false));
form.addEventListener("submit", () => clearTimeout(timer));
form.addEventListener("click", ({ target }) => {
  if (target.type !== "radio" || byKeyboard) return;
  clearTimeout(timer);
  if ([...form.querySelectorAll("fieldset")].every((group) => group.querySelector(":checked"))) {
    timer = setTimeout(() => form.requestSubmit(), PAUSE_MS);
  }
});
