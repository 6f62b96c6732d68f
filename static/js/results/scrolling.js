// Keeps a word in sight, clear of the controls that stay above and below the transcript.

const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();

export function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const frame = box("#transcript");
  const floor = Math.min(frame.bottom, box(".dock")?.top ?? Infinity, innerHeight);
  return top >= Math.max(frame.top, box(".controls").bottom, 0) && bottom <= floor;
}

export function reveal(element) {
  if (isInView(element)) return;
  // Lines take their true height only once near the view, so the first scroll can fall short.
  const scroll = () => element.scrollIntoView({ block: "center" });
  scroll();
  requestAnimationFrame(() => requestAnimationFrame(() => isInView(element) || scroll()));
}
