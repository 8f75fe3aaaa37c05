// Says that the server is still at work on a form, once that has taken a second.
const DOWNLOADS = ["links", "data"]; // the page stays, so nothing would end the notice
const notice = Object.assign(document.createElement("p"), { className: "notice working" });
notice.setAttribute("role", "timer");
let clock;

function stop() {
  clearInterval(clock);
  notice.remove();
}

addEventListener("submit", (event) => {
  stop();
  if (event.defaultPrevented || DOWNLOADS.includes(event.submitter?.value)) return;
  let seconds = 0;
  clock = setInterval(() => {
    notice.textContent = `Working, ${++seconds} s. Keep this page open.`;
    document.querySelector("main").append(notice);
  }, 1000);
});
addEventListener("pagehide", stop);
