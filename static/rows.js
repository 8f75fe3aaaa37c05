// Slides a row for those who have only a mouse.
const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";

for (const button of document.querySelectorAll(".slide")) {
  const shelf = button.closest(".row").querySelector(".shelf");
  button.addEventListener("click", () =>
    shelf.scrollBy({ left: button.value * shelf.clientWidth * 0.8, behavior }),
  );
}
