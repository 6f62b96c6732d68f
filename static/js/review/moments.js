// Buttons that play one stretch of the recording: a moment of a voice, or a disputed word.

import { spanOf } from "../results/time.js";

// A block comes before its word, and can be this long.
const LEAD_MS = 1500;
const TAIL_MS = 600;

const main = document.querySelector("audio");
const audio = new Audio();
let stopAt = 0;

function stopAtEnd() {
  if (audio.currentTime * 1000 >= stopAt) audio.pause();
  else if (!audio.paused) setTimeout(stopAtEnd, 20);
}
audio.addEventListener("play", stopAtEnd);
main?.addEventListener("play", () => audio.pause());

for (const button of document.querySelectorAll("[data-moment]")) {
  button.addEventListener("click", () => {
    const { start, end } = spanOf(button);
    const hasContext = button.dataset.moment === "with-context";
    main.pause();
    audio.src ||= main.src;
    audio.currentTime = Math.max(0, start - hasContext * LEAD_MS) / 1000;
    stopAt = end + hasContext * TAIL_MS;
    audio.play().catch(() => {});
  });
}

for (const row of document.querySelectorAll("tr:has([data-moment])")) {
  row.addEventListener("click", ({ target }) => {
    if (!target.closest("button")) row.querySelector("[data-moment]").click();
  });
}
