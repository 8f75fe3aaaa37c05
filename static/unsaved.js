// Asks before leaving a design whose edits are not saved.
const form = document.getElementById("design");
let unsaved = "unsaved" in form.dataset;
form.addEventListener("input", () => (unsaved = true));
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
