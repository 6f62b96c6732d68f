// The audio and its controls. Fires "move" whenever the position changes, "pause", and "listen"
// when it begins to play straight on.

import { clock } from "./time.js";
import { followWithVideo } from "./video.js";

// An event is easier to judge with the words that lead into it and out of it.
const CONTEXT_MS = 600;
const ARROW_KEY_MS = 2000;
const SEEK_STEPS = 1000;

export class Player extends EventTarget {
  #audio;
  #stopAt = Infinity;
  #frame;
  #around;
  /** Whether `playAround` goes round again in place of stopping. */
  loops = false;

  constructor(root) {
    super();
    this.duration = Number(root.dataset.duration);
    const audio = (this.#audio = root.querySelector("audio"));
    const [play, seek, speed, position, problem] = [
      "play", "seek", "speed", "position", "player-problem",
    ].map((id) => root.querySelector(`#${id}`));

    audio.preservesPitch = true;
    play.addEventListener("click", () => this.toggle());
    speed.addEventListener("change", () => (audio.playbackRate = Number(speed.value)));
    seek.addEventListener("input", () => this.seek(Number(seek.value)));
    seek.addEventListener("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      this.seek(this.position + direction * ARROW_KEY_MS);
    });

    audio.addEventListener("play", () => {
      play.textContent = "Pause";
      this.#tick();
    });
    audio.addEventListener("pause", () => {
      play.textContent = "Play";
      this.dispatchEvent(new Event("pause"));
    });
    // A hidden tab gets no animation frames, and must still stop at an event's end.
    audio.addEventListener("timeupdate", () => this.#tick());
    audio.addEventListener("error", () => (problem.hidden = false));
    audio.addEventListener("ended", () => this.#stopAt < Infinity && this.#endStretch());
    if (audio.error) problem.hidden = false;
    followWithVideo(audio);

    this.addEventListener("move", () => {
      // Setting it lays the page out again, so while playing it waits for a move that can be seen.
      const hasMoved = Math.abs(seek.value - this.position) > this.duration / SEEK_STEPS;
      if (hasMoved || audio.paused) seek.value = this.position;
      const text = clock(this.position);
      if (position.textContent === text) return;
      position.textContent = text;
      seek.setAttribute("aria-valuetext", text);
    });
  }

  get position() {
    return Math.round(this.#audio.currentTime * 1000);
  }

  get speed() {
    return this.#audio.playbackRate;
  }

  get isPlaying() {
    return !this.#audio.paused;
  }

  /** Whether it is playing straight on, and not around one event or word. */
  get isListening() {
    return this.isPlaying && !this.#around;
  }

  get hasEnded() {
    return this.#audio.ended;
  }

  /** Every stretch that has been played since the page opened. */
  get played() {
    const { played } = this.#audio;
    const ms = (seconds) => Math.round(seconds * 1000);
    return Array.from({ length: played.length }, (_, at) => ({ start: ms(played.start(at)), end: ms(played.end(at)) }));
  }

  /** Whether the position was last set by `playAround`, and has not left that stretch. */
  get isOnStretch() {
    return Boolean(this.#around);
  }

  seek(ms) {
    const wasAround = this.isOnStretch;
    this.#around = undefined;
    this.#stopAt = Infinity;
    this.#moveTo(ms);
    if (wasAround && this.isPlaying) this.dispatchEvent(new Event("listen"));
  }

  toggle() {
    if (this.#audio.paused) this.playFrom();
    else this.pause();
  }

  pause() {
    this.#audio.pause();
  }

  playFrom(ms) {
    if (ms !== undefined) this.seek(ms);
    else if (this.#stopAt === Infinity) this.#around = undefined;
    // A pause or a second click rejects this promise. A real fault fires "error".
    this.#audio.play().catch(() => {});
    if (!this.#around) this.dispatchEvent(new Event("listen"));
  }

  playAround({ start, end }) {
    this.#around = { start, end };
    this.#stopAt = end + CONTEXT_MS;
    this.#moveTo(start - CONTEXT_MS);
    this.playFrom();
  }

  #moveTo(ms) {
    this.#audio.currentTime = Math.min(Math.max(ms, 0), this.duration) / 1000;
    this.#tick();
  }

  #endStretch() {
    this.#stopAt = Infinity;
    if (this.loops) this.playAround(this.#around);
    else this.#audio.pause();
  }

  #tick() {
    if (this.position >= this.#stopAt) this.#endStretch();
    cancelAnimationFrame(this.#frame);
    this.dispatchEvent(new Event("move"));
    if (!this.#audio.paused) this.#frame = requestAnimationFrame(() => this.#tick());
  }
}
