// Lists of stretches of time, each {start, end}.

/** In order, with those that overlap made one. */
export function joined(spans) {
  const result = [];
  for (const { start, end } of spans.toSorted((one, other) => one.start - other.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** What `spans` leave of the time from 0 to `duration`. */
export function gapsIn(spans, duration) {
  const taken = joined(spans);
  const starts = [0, ...taken.map(({ end }) => end)];
  return starts
    .map((start, index) => ({ start, end: Math.min(taken[index]?.start ?? duration, duration) }))
    .filter(({ start, end }) => end > start);
}

export const lengthOf = (spans) => spans.reduce((sum, { start, end }) => sum + end - start, 0);

export const overlapsAny = (spans, { start, end }) => spans.some((span) => span.start < end && start < span.end);
