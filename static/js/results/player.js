// The audio and its controls. Fires "move" whenever the position changes.

import { clock } from "./time.js";

// An event is easier to judge with the words that lead into it and out of it.
const CONTEXT_MS = 600;
const ARROW_KEY_MS = 2000;

export class Player extends EventTarget {
  #audio;
  #stopAt = Infinity;
  #frame;

  constructor(root) {
    super();
    this.duration = Number(root.dataset.duration);
    const audio = (this.#audio = root.querySelector("audio"));
    const [play, seek, speed, position, problem] = [
      "play", "seek", "speed", "position", "player-problem",
    ].map((id) => root.querySelector(`#${id}`));

    play.addEventListener("click", () => (audio.paused ? this.playFrom() : audio.pause()));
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
    audio.addEventListener("pause", () => (play.textContent = "Play"));
    // A hidden tab gets no animation frames, and must still stop at an event's end.
    audio.addEventListener("timeupdate", () => this.#tick());
    audio.addEventListener("error", () => (problem.hidden = false));
    if (audio.error) problem.hidden = false;

    this.addEventListener("move", () => {
      seek.value = this.position;
      const text = clock(this.position);
      if (position.textContent === text) return;
      position.textContent = text;
      seek.setAttribute("aria-valuetext", text);
    });
  }

  get position() {
    return Math.round(this.#audio.currentTime * 1000);
  }

  seek(ms) {
    this.#stopAt = Infinity;
    this.#audio.currentTime = Math.min(Math.max(ms, 0), this.duration) / 1000;
    this.#tick();
  }

  playFrom(ms) {
    if (ms !== undefined) this.seek(ms);
    // A pause or a second click rejects this promise. A real fault fires "error".
    this.#audio.play().catch(() => {});
  }

  playAround({ start, end }) {
    this.playFrom(start - CONTEXT_MS);
    this.#stopAt = end + CONTEXT_MS;
  }

  #tick() {
    cancelAnimationFrame(this.#frame);
    if (this.position >= this.#stopAt) {
      this.#stopAt = Infinity;
      this.#audio.pause();
    }
    this.dispatchEvent(new Event("move"));
    if (!this.#audio.paused) this.#frame = requestAnimationFrame(() => this.#tick());
  }
}
