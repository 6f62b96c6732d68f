// Time that passes only while it runs.

export class Stopwatch {
  #before;
  #since = null;

  constructor(elapsedMs = 0) {
    this.#before = elapsedMs;
  }

  get isRunning() {
    return this.#since !== null;
  }

  get elapsedMs() {
    return Math.round(this.#before + (this.isRunning ? performance.now() - this.#since : 0));
  }

  start() {
    this.#since ??= performance.now();
  }

  pause() {
    this.#before = this.elapsedMs;
    this.#since = null;
  }

  toString() {
    const seconds = Math.floor(this.elapsedMs / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}
