// Redraws the three lists when a card is set aside or the search changes. The server draws them;
// shop.js saves each press, and says when it has.
const TYPING_PAUSE_MS = 250;

const form = document.querySelector("form.advice");
const filters = [...form.querySelectorAll(".filters [name]")];
const offline = form.querySelector("[data-offline]");
let changes = 0; // a page that was asked for before the last change would undo it
let unsaved = false;
let stale = false;
let pressed, timer;

async function redraw() {
  if (!stale || unsaved) return;
  const asOf = changes;
  const query = new URLSearchParams(filters.filter((f) => f.value).map((f) => [f.name, f.value]));
  const url = `${location.pathname}?${query}`;
  let page;
  try {
    const response = await fetch(url);
    if (response.redirected) return location.assign(response.url);
    if (response.ok) page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // shown below
  }
  offline.hidden = Boolean(page);
  if (!page) return (timer = setTimeout(redraw, 5000));
  if (asOf !== changes) return;
  stale = false;
  history.replaceState(null, "", url);
  swap(page);
}

function swap(page) {
  const focused = document.activeElement.closest("#lists [name]");
  const anchor = pressed && document.getElementById(pressed.at)?.getBoundingClientRect().top;
  const opened = [...form.querySelectorAll("#lists details[open][id]")].map(({ id }) => id);
  for (const part of form.querySelectorAll("[data-redrawn]")) {
    part.replaceChildren(...page.getElementById(part.id).childNodes);
  }
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  form.dispatchEvent(new Event("redrawn"));

  const card = pressed && document.getElementById(`m-${pressed.measure}`);
  if (card) {
    card.closest("details")?.setAttribute("open", "");
    scrollBy(0, card.getBoundingClientRect().top - anchor); // it stays under the thumb
    card.querySelector("[name]").focus();
  } else if (focused) {
    (form.querySelector(`#lists [value="${focused.value}"]`) ?? form.querySelector("#basket")).focus();
  }
  pressed = null;
}

function search(delay) {
  changes++;
  stale = true;
  clearTimeout(timer);
  timer = setTimeout(redraw, delay);
}

function showEverything() {
  for (const filter of filters) filter.value = "";
  search(0);
}

form.addEventListener("click", (event) => {
  const wanted = event.target.closest(".picked a")?.hash;
  if (wanted && document.querySelector(`${wanted}.out-of-view`)) {
    pressed = { measure: wanted.replace("#m-", ""), at: "lists" };
    return showEverything();
  }
  const button = event.target.closest("[name=press]");
  if (!button) return;
  event.preventDefault();
  const [action, measure] = button.value.split(":");
  if (!measure) return action === "clear" ? showEverything() : search(0);
  const item = button.closest("li");
  if (event.detail > 1 || item.classList.contains("leaving")) return; // a double tap
  item.classList.add("leaving");
  item.querySelector(":checked")?.click();
  pressed = { measure, at: item.id };
  stale = true;
  form.dispatchEvent(new CustomEvent("pick", { detail: { kind: button.dataset.event, measure } }));
});

form.addEventListener("input", ({ target }) => filters.includes(target) && search(TYPING_PAUSE_MS));
form.addEventListener("saving", () => ((unsaved = true), changes++));
form.addEventListener("saved", () => ((unsaved = false), (offline.hidden = true), redraw()));
form.addEventListener("unsaved", () => (offline.hidden = false));
form.addEventListener("refused", () => location.reload());
