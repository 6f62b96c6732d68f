// What is on the desk: a transcript's visible words and the patient's events, with the server's reading.

const COUNTED = ["open", "accepted"];

export const isUndecided = ({ verdict }) => verdict === "open" || verdict === "suggested";

export const isFiller = ({ kind, group }) => kind === "interjection" && group !== "stutter-like";

export class View {
  constructor(transcript, news, kinds, { withSuggestions }) {
    this.transcript = transcript;
    this.syllables = news.syllables;
    const dropped = new Set(news.dropped);
    this.words = [];
    this.places = new Map();
    for (const id of transcript.order) {
      const word = transcript.words.get(id);
      if (word.isDeleted || dropped.has(id)) continue;
      this.places.set(id, this.words.length);
      this.words.push(word);
    }
    this.events = [...transcript.marks.values()]
      .filter((mark) => !(mark.isUndone && mark.verdict === "rejected"))
      .filter((mark) => mark.verdict !== "suggested" || (withSuggestions && mark.kind !== "interjection"))
      .filter(({ first }) => !transcript.words.get(first).isDeleted)
      .filter(({ first }) => this.roleOf(transcript.words.get(first)) === "patient")
      .map((mark) => this.#event(mark, news.readings[mark.id], kinds))
      .filter(({ words }) => words.length)
      .sort((one, other) => one.place - other.place);
    this.eventsById = new Map(this.events.map((event) => [event.id, event]));
  }

  roleOf({ isOut, voice }) {
    return isOut ? "out" : this.transcript.patientVoices.has(voice) ? "patient" : "other";
  }

  word(id) {
    return this.words[this.places.get(id)];
  }

  syllablesOf(word) {
    return this.syllables[word.id] ?? word.syllables;
  }

  /** The event's own times or, until it has some, its word's. Nothing in a typed transcript. */
  edgesOf(event) {
    return event.start === undefined ? this.spanNear(event.word, event.word) : event;
  }

  /** The time of a stretch of words. One that was inserted takes the nearest word's. */
  spanNear(first, last) {
    const [from, to] = [this.places.get(first), this.places.get(last)].sort((a, b) => a - b);
    const isTimed = ({ start }) => start !== undefined;
    const start = this.words.slice(0, from + 1).findLast(isTimed) ?? this.words.find(isTimed);
    const end = this.words.slice(to).find(isTimed) ?? this.words.findLast(isTimed);
    return start && { start: start.start, end: end.end };
  }

  /** Where a hidden word would stand: the nearest visible one, looking forward first. */
  nearest(id) {
    const { order } = this.transcript;
    const at = order.indexOf(id);
    const isVisible = (each) => this.places.has(each);
    return order.slice(Math.max(at, 0)).find(isVisible) ?? order.findLast(isVisible);
  }

  #event(mark, reading, kinds) {
    const { changes, first } = mark;
    const isCounted = COUNTED.includes(mark.verdict);
    const [group, units, covered, ...times] = (isCounted && reading) || ["uncounted", mark.units, [], ...mark.times];
    let words = covered.filter((id) => this.places.has(id));
    if (!words.length) words = [this.places.has(first) ? first : this.nearest(first)].filter(Boolean);
    const event = { ...mark, units, ...changes, group, words, isCounted, word: words.includes(first) ? first : words.at(-1) };
    [event.start, event.end] = "end_ms" in changes ? [changes.start_ms, changes.end_ms] : times;
    const { letter, name, hasUnits } = kinds[event.kind];
    const repeats = hasUnits && event.units > 1 ? `×${event.units}` : "";
    const noted = event.tension || event.behaviours.length ? "+" : "";
    const verdict = { accepted: " ✓", rejected: " rejected", suggested: "?" }[mark.verdict] ?? "";
    const place = this.places.get(words.at(-1));
    return Object.assign(event, { name, hasUnits, place, label: letter + repeats + noted + verdict });
  }
}

export function describe(event) {
  const status = {
    open: event.group,
    accepted: `${event.group}, accepted`,
    rejected: "rejected",
    suggested: "suggested, not counted",
  }[event.verdict];
  const units = event.hasUnits && event.units > 1 ? `, ${event.units} units` : "";
  return `${event.name}${units}, ${status}`;
}
