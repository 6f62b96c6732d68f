// The desk's state: the view of the log, and what is selected. Fires "change" when either
// changes, and "visit" when the clinician moves to an event.

import { baseOf, EditedTranscript, stepsOf } from "./edited_transcript.js";
import { isFiller, View } from "./view.js";

// The edits that one key press made have ids that begin alike.
const pressOf = ({ id }) => id.slice(0, 20);

export class Desk extends EventTarget {
  #data;
  #base;
  /** `first` and `last` are word ids, `last` being the end that moves. `event` is an id or null. */
  selection = { first: null, last: null, event: null };
  withSuggestions = true;
  leastCertainFirst = false;
  isExtending = false;
  /** Whether the clinician is going from event to event, so that a decision moves on. */
  #isStepping = false;

  /** A typed transcript has no `heard`. `wordAtHand` gives the word that the sound has reached. */
  constructor(data, link, { heard, wordAtHand }) {
    super();
    Object.assign(this, { heard, wordAtHand });
    this.#data = data;
    this.#base = baseOf(data.draft);
    this.link = link;
    // The totals are what the clinician waits for, so they are painted first.
    link.addEventListener("news", () => requestAnimationFrame(() => setTimeout(() => this.refresh())));
  }

  get event() {
    return this.view.eventsById.get(this.selection.event);
  }

  get word() {
    return this.view.word(this.selection.last);
  }

  /** The selected words, in order. */
  get words() {
    if (!this.word) return [];
    const ends = [this.selection.first, this.selection.last].map((id) => this.view.places.get(id));
    return this.view.words.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** The events in the order that they are visited. Fillers ask for no decision. */
  get queue() {
    const events = this.view.events.filter((event) => !isFiller(event));
    if (!this.leastCertainFirst) return events;
    // The draft's own events, the doubtful first; then its suggestions, the likely first.
    const rank = ({ id, confidence }) => (id[0] === "s" ? 3 - (confidence ?? 0) : confidence ?? 1);
    return events.sort((one, other) => rank(one) - rank(other));
  }

  /** Whether it is a drafted stutter that has been neither decided nor heard. */
  isUnchecked(event) {
    return event.verdict === "open" && event.group === "stutter-like" && !this.#isHeard(event);
  }

  #isHeard({ start, end }) {
    return start !== undefined && Boolean(this.heard?.has({ start, end }));
  }

  refresh(selection = this.selection) {
    const { log, news } = this.link;
    this.view = new View(new EditedTranscript(this.#base, log), news, this.#data.kinds, this);
    this.steps = stepsOf(log, this.#data.user);
    const visible = (id) => (!id || this.view.places.has(id) ? id : this.view.nearest(id) ?? null);
    this.select({ ...selection, first: visible(selection.first), last: visible(selection.last) });
  }

  select(selection) {
    this.selection = selection;
    this.dispatchEvent(new Event("change"));
  }

  deselect() {
    this.#isStepping = this.isExtending = false;
    this.select({ first: null, last: null, event: null });
  }

  /** Select a word, and the event that stands on it. Or, extending, the stretch up to it. */
  selectWord(id, { extend = false } = {}) {
    const { first } = this.selection;
    const isStretch = (extend || this.isExtending) && first;
    this.#isStepping = this.isExtending = false;
    const on = this.view.events.filter(({ words, verdict }) => verdict !== "rejected" && words.includes(id));
    const event = on.toSorted((one, other) => one.words.length - other.words.length)[0];
    this.select(isStretch ? { first, last: id, event: null } : { first: id, last: id, event: event?.id ?? null });
  }

  visit(event) {
    if (!event) return;
    this.#isStepping = false;
    this.select({ first: event.word, last: event.word, event: event.id });
    this.dispatchEvent(new Event("visit"));
  }

  stepTo(event) {
    this.visit(event);
    this.#isStepping = true;
  }

  /** The next event in that direction that passes the test, going round at the ends. */
  neighbour(direction, test = () => true) {
    const queue = direction > 0 ? this.queue : this.queue.toReversed();
    let next = queue.indexOf(this.event) + 1;
    const word = this.word ?? this.wordAtHand();
    if (!next && word && !this.leastCertainFirst) {
      const here = this.view.places.get(word.id);
      next = Math.max(0, queue.findIndex(({ place }) => (place - here) * direction >= 0));
    }
    return [...queue.slice(next), ...queue.slice(0, next)].find(test);
  }

  edit(fields) {
    this.link.send(fields);
    this.refresh();
  }

  /** Whoever changes an event has listened to it and means it to stand. */
  changeEvent(changes) {
    if (this.event) this.edit({ action: "change_event", event: this.event.id, verdict: "accepted", ...changes });
  }

  decide(verdict) {
    const waits = (event) => this.isUnchecked(event) || (event.verdict === "suggested" && !this.#isHeard(event));
    const next = this.#isStepping && this.neighbour(1, (event) => event !== this.event && waits(event));
    this.changeEvent({ verdict });
    if (next) this.stepTo(this.view.eventsById.get(next.id));
  }

  /** Accept the stutter on the selected word, or else add one of the commonest kind. */
  markSelection() {
    const { event, word, view } = this;
    if (event && (event.group === "stutter-like" || event.verdict === "suggested")) this.changeEvent({});
    else if (view.roleOf(word) === "patient") this.addEvent("sound_repetition");
  }

  addEvent(kind) {
    const { first, last } = this.selection;
    const twin = this.view.events.find((e) => e.kind === kind && e.word === first && !e.syllable);
    if (twin) {
      this.select({ first, last: first, event: twin.id });
      return this.changeEvent({});
    }
    this.refresh({ first, last, event: this.link.send({ action: "add_event", first, last, kind }) });
  }

  /** `action` is "undo" or "redo". What it touches is selected, unless that would stop the sound. */
  retrace(action, { isListening }) {
    const steps = action === "undo" ? this.steps.done : this.steps.undone;
    const together = steps.filter((each) => pressOf(each) === pressOf(steps.at(-1))).reverse();
    for (const { id } of together) this.link.send({ action, edit: id });
    this.refresh();
    const edit = together.at(-1);
    if (!edit || isListening) return;
    const event = this.view.eventsById.get(edit.event ?? edit.id);
    const word = edit.word ?? edit.first;
    if (event) this.visit(event);
    else if (word) this.refresh({ first: word, last: edit.last ?? word, event: null });
  }
}
