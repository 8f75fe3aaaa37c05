// Shares the invitation, and shows the others' arrival without a reload.
const EVERY_MS = 5000;

const share = document.getElementById("share");
if (share && (navigator.share || navigator.clipboard)) {
  const url = document.getElementById("invitation").textContent;
  share.hidden = false;
  share.addEventListener("click", async () => {
    if (navigator.share) return navigator.share({ url }).catch(() => {}); // the sheet was closed
    await navigator.clipboard.writeText(url);
    share.querySelector("span").textContent = share.dataset.copied;
  });
}

async function look() {
  const html = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (fresh.getElementById("members") && !fresh.getElementById("invite")) {
    document.getElementById("invite")?.remove();
  }
  for (const id of ["members", "go-on"]) {
    const [old, now] = [document.getElementById(id), fresh.getElementById(id)];
    if (!now || old.isEqualNode(now)) continue;
    old.className = now.className;
    old.replaceChildren(...now.childNodes);
  }
}
// Offline, the next look will do.
setInterval(() => document.hidden || look().catch(() => {}), EVERY_MS);
