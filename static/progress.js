// Keeps a job's page up to date without reloading it.
async function look() {
  try {
    const html = await (await fetch(location.href)).text();
    const now = new DOMParser().parseFromString(html, "text/html").getElementById("job");
    const shown = document.getElementById("job");
    if (shown.innerHTML !== now.innerHTML) shown.replaceChildren(...now.childNodes);
    if (!("running" in now.dataset)) return;
  } catch {
    // the server may be restarting
  }
  setTimeout(look, 1000);
}
setTimeout(look, 500);
