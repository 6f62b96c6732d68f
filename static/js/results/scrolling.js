// Keeps a word in sight, clear of the controls that stay above and below the transcript.

const [root, controls, dock] = ["#transcript", ".controls", ".dock"].map((each) => document.querySelector(each));
const box = (element) => element?.getBoundingClientRect();

export function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const frame = box(root);
  const floor = Math.min(frame.bottom, box(dock)?.top ?? Infinity, innerHeight);
  return top >= Math.max(frame.top, box(controls).bottom, 0) && bottom <= floor;
}

export function reveal(element) {
  if (isInView(element)) return;
  // Lines take their true height only once near the view, so the first scroll can fall short.
  scrollTo(element);
  requestAnimationFrame(() => requestAnimationFrame(() => isInView(element) || scrollTo(element)));
}

/** Where the transcript scrolls by itself, the page moves no more than it must. */
function scrollTo(element) {
  if (root.scrollHeight > root.clientHeight) {
    root.closest(".desk").scrollIntoView({ block: "nearest" });
    root.scrollTop += element.getBoundingClientRect().top - box(root).top - root.clientHeight / 3;
  }
  if (!isInView(element)) element.scrollIntoView({ block: "center" });
}
