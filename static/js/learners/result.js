// Plays a word, or a piece of feedback, from its answer's recording.

// A word is easier to judge with a little of what stands around it.
const CONTEXT_MS = 400;

const recordings = [...document.querySelectorAll(".answer audio")];

for (const audio of recordings) {
  const answer = audio.closest(".answer");
  const words = [...answer.querySelectorAll(".said [data-start]")];
  let stopAtMs = Infinity;
  let isOwnSeek = false;
  let current, frame;

  function follow() {
    const ms = audio.currentTime * 1000;
    if (ms >= stopAtMs) audio.pause();
    current?.classList.remove("playing");
    current = words.find(({ dataset }) => !audio.paused && dataset.start <= ms && ms < dataset.end);
    current?.classList.add("playing");
    cancelAnimationFrame(frame);
    if (!audio.paused) frame = requestAnimationFrame(follow);
  }

  answer.addEventListener("click", ({ target }) => {
    const { start, end } = target.dataset;
    if (!start) return;
    isOwnSeek = true;
    stopAtMs = Number(end) + CONTEXT_MS;
    audio.currentTime = Math.max(0, start - CONTEXT_MS) / 1000;
    // A second click rejects this promise. The player itself shows a real fault.
    audio.play().catch(() => {});
  });
  audio.addEventListener("seeked", () => {
    if (!isOwnSeek) stopAtMs = Infinity;
    isOwnSeek = false;
  });
  audio.addEventListener("play", () => {
    for (const other of recordings) if (other !== audio) other.pause();
    follow();
  });
  audio.addEventListener("pause", () => (stopAtMs = Infinity));
  // A hidden tab gets no animation frames, and must still stop after the word.
  audio.addEventListener("timeupdate", follow);
}
