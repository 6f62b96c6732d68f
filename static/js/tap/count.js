// A count in progress. Every change goes to the browser's storage, so a reload loses nothing.

import { Stopwatch } from "../stopwatch.js";

const STUTTERED = "s";
const NOT_STUTTERED = ".";

export class TapCount {
  #key;
  #blank;

  // `blank` has the id, task and rule of a count that has not begun.
  constructor(key, blank) {
    this.#key = key;
    this.#blank = blank;
    this.load();
  }

  // The timer comes back paused, since the page may have been closed for a day.
  load() {
    const kept = JSON.parse(localStorage.getItem(this.#key)) ?? { taps: "", ms: 0, ...this.#blank };
    ({ id: this.id, task: this.task, rule: this.rule, taps: this.taps } = kept);
    this.watch = new Stopwatch(kept.ms);
  }

  store() {
    const { id, task, rule, taps } = this;
    const kept = { id, task, rule, taps, ms: this.watch.elapsedMs };
    localStorage.setItem(this.#key, JSON.stringify(kept));
  }

  forget() {
    this.watch.pause();
    localStorage.removeItem(this.#key);
  }

  tap(isStuttered) {
    this.taps += isStuttered ? STUTTERED : NOT_STUTTERED;
    this.watch.start();
  }

  undo() {
    this.taps = this.taps.slice(0, -1);
  }

  get syllables() {
    return this.taps.length;
  }

  get stuttered() {
    return this.taps.split(STUTTERED).length - 1;
  }
}
