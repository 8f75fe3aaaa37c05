// Keeps a half-answered form through Back and reloads, for as long as its tab is open.
const form = document.querySelector("main form");
const key = form.action;

const draft = JSON.parse(sessionStorage.getItem(key)) ?? {};
for (const [name, value] of Object.entries(draft)) {
  const group = form.elements[name];
  if (group && !group.value) group.value = value;
}

form.addEventListener("change", ({ target }) => {
  draft[target.name] = target.value;
  sessionStorage.setItem(key, JSON.stringify(draft));
});
form.addEventListener("formdata", () => sessionStorage.removeItem(key));
