// Saves picks as they are made, shows their total, and logs what the household looks at.
// Events stay queued until the server has them; it ignores any that it gets twice.
const PICK_DELAY_MS = 100;
const BATCH_DELAY_MS = 10_000;
const VIEW_MS = 500; // a card that flies past was not seen
const MAX_BATCH = 150; // well within the 64 KB that a closing page may still send

const form = document.querySelector("form[data-activity]");
const live = form.querySelectorAll("[data-live]");
const contents = form.querySelector(".basket details");
const wide = matchMedia("(min-width: 52rem)");
const page = crypto.getRandomValues(new Uint32Array(2)).join("");
let queue = [];
let logged = 0;
let lastPick = 0;
let shown = 0;
let timer;
let sendAt = Infinity;
let submitted = false;

function log(kind, measure, delay = BATCH_DELAY_MS) {
  queue.push({ number: ++logged, kind, measure, at: Date.now() });
  sendWithin(delay);
}

// Other scripts on the page hear whether the server has every pick.
const tell = (what) => form.dispatchEvent(new Event(what));

function pick(kind, measure) {
  log(kind, measure, PICK_DELAY_MS);
  lastPick = logged;
  tell("saving");
}

function sendWithin(delay) {
  if (Date.now() + delay >= sendAt) return;
  clearTimeout(timer);
  sendAt = Date.now() + delay;
  timer = setTimeout(send, delay);
}

function encode(events) {
  const now = Date.now();
  return JSON.stringify(
    events.map(({ at, ...event }) => ({ ...event, page, age_ms: Math.max(0, now - at) })),
  );
}

async function send() {
  clearTimeout(timer);
  sendAt = Infinity;
  const batch = queue.slice(0, MAX_BATCH);
  if (!batch.length) return;
  const newest = batch.at(-1).number;
  const body = new URLSearchParams({ events: encode(batch) });
  if (form.csrf_token) body.set("csrf_token", form.csrf_token.value);
  try {
    const response = await fetch(form.dataset.activity, { method: "POST", body, keepalive: true });
    // Only a batch that the server refused outright is not worth sending again.
    if (response.ok || [400, 409].includes(response.status)) {
      queue = queue.filter((event) => event.number > newest);
      if (newest >= lastPick) tell(response.ok ? "saved" : "refused");
    }
    const basket = await response.json();
    if (newest >= shown) {
      shown = newest;
      showBasket(basket);
    }
  } catch {
    showBasket(null); // no total is better than a stale one; the form still has every pick
    if (queue.some((event) => event.number === lastPick)) tell("unsaved");
  }
  if (queue.length) sendWithin(BATCH_DELAY_MS);
}

function showBasket(basket) {
  for (const part of live) {
    const html = basket?.[part.dataset.live];
    part.hidden = !basket || !(html ?? part.innerHTML);
    if (html && part.innerHTML !== html) part.innerHTML = html;
  }
}

const measureOf = (element) => element.closest("[data-measure]")?.dataset.measure;
const KINDS = { add: ["remove", "add"], already: ["not_already", "already"] };

form.addEventListener("change", ({ target }) => {
  if (!KINDS[target.name]) return;
  if (target.checked) {
    form.ever_ticked.value += ` ${target.value}`;
    for (const other of target.closest(".choose").querySelectorAll(":checked")) {
      if (other !== target) other.checked = false;
    }
  }
  pick(KINDS[target.name][Number(target.checked)], measureOf(target));
});
form.addEventListener("pick", ({ detail }) => pick(detail.kind, detail.measure));

form.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".choose")) event.preventDefault(); // a double tap
  if (event.target.closest(".picked a")) contents.open = wide.matches;
});

// Add looks like a button, so Enter must press it, not send the form.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.type === "checkbox") {
    event.preventDefault();
    event.target.click();
  }
});

const opened = ({ target }) => target.open && measureOf(target) && log("open", measureOf(target));
form.addEventListener("toggle", opened, true);

const seen = (card) => document.hidden || submitted || log("view", measureOf(card));
const dwelling = new Map();
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      clearTimeout(dwelling.get(target));
      if (isIntersecting) dwelling.set(target, setTimeout(seen, VIEW_MS, target));
    }
  },
  { rootMargin: "-25% 0px" },
);
function watch() {
  watcher.disconnect();
  form.querySelectorAll("[data-measure]").forEach((card) => watcher.observe(card));
}
watch();
form.addEventListener("redrawn", watch);

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) {
    submitted = false;
    log("enter");
  } else if (!submitted) {
    log("leave");
    send();
  }
});

form.addEventListener("submit", () => {
  if (!submitted) log("leave");
  submitted = true;
  form.events.value = encode(queue.slice(0, MAX_BATCH * 10));
});

showBasket({});
contents.open = wide.matches;
log("enter");
if (!location.hash && !scrollY) document.getElementById("start")?.scrollIntoView();
