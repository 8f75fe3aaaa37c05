// Saves a date or a tick as soon as it changes, and shows the print button.
const form = document.getElementById("progress");
const print = document.querySelector("[data-print]");
print.hidden = false;
print.addEventListener("click", () => window.print());

const save = form?.querySelector("button");
let saving = Promise.resolve(); // one after another, so that the last change wins
if (save) save.hidden = true;

for (const card of document.querySelectorAll("[data-progress]")) {
  const status = card.querySelector("[role=status]");
  card.addEventListener("change", () => {
    status.textContent = "";
    const body = new URLSearchParams(form.csrf_token ? { csrf_token: form.csrf_token.value } : {});
    for (const { name, value } of card.querySelectorAll("select, input:checked")) {
      body.append(name, value);
    }
    saving = saving
      .then(() => fetch(form.action, { method: "POST", body, keepalive: true, redirect: "manual" }))
      .then((response) => response.type === "opaqueredirect", () => false)
      .then((saved) => {
        status.textContent = saved ? form.dataset.saved : form.dataset.failed;
        if (!saved) save.hidden = false;
      });
  });
}
