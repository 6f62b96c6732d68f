// Times are in milliseconds, as everywhere in Hearken.

export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  const [hour, minute] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hour ? `${hour}:${two(minute)}` : minute}:${two(seconds % 60)}`;
}

/** An element's `data-start` and `data-end`, which are NaN where it has no time. */
export function spanOf(element) {
  return { start: Number(element.dataset.start), end: Number(element.dataset.end) };
}

/** Sorts in place. Where two people talk at once, their lines are not in order word by word. */
export function byStart(spans) {
  return spans.sort((one, other) => one.start - other.start);
}

/** The index of the last span that starts at or before `ms`, or -1. The spans are in order. */
export function lastStartedBy(spans, ms) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].start <= ms) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
