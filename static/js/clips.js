// A browser stops at the end of a sound's #t=start,end only once, and would then play on.

for (const audio of document.querySelectorAll(".clips audio")) {
  const end = Number(audio.src.split(",").at(-1));
  audio.addEventListener("pause", () => {
    if (audio.ended || audio.currentTime >= end) audio.load();
  });
}
