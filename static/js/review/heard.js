// What this clinician has heard, by the browser's own record of what it played. Fires "change".

import { post } from "./link.js";
import { gapsIn, joined, lengthOf, overlapsAny } from "./spans.js";

const SHOW_MS = 500;
const SAVE_MS = 5000;

export class Heard extends EventTarget {
  #address;
  #player;
  #link;
  #earlier;
  #unnoticedMs;
  #saved = "[]";
  /** The stretches that are still to hear. */
  gaps = [];
  toHearMs = 0;

  constructor(address, player, link, { heard, unnoticedMs }) {
    super();
    [this.#address, this.#player, this.#link] = [address, player, link];
    [this.#earlier, this.#unnoticedMs] = [heard, unnoticedMs];
    this.update();
    player.addEventListener("pause", () => {
      this.update();
      this.save();
    });
    setInterval(() => player.isPlaying && this.update(), SHOW_MS);
    setInterval(() => this.save(), SAVE_MS);
    window.addEventListener("pagehide", () => this.save());
  }

  get isSaved() {
    return this.#played === this.#saved;
  }

  /** Whether some of it had been heard before the page was opened. */
  get wasBegun() {
    return this.#earlier.length > 0;
  }

  get passedOver() {
    return this.#link.news.passedOver;
  }

  get heardMs() {
    return this.toHearMs - lengthOf(this.gaps);
  }

  has(span) {
    return !overlapsAny(this.gaps, span);
  }

  update() {
    const { duration, played } = this.#player;
    const { passedOver } = this;
    this.toHearMs = duration - lengthOf(passedOver);
    const gaps = gapsIn([...this.#earlier, ...played, ...passedOver], duration);
    this.gaps = gaps.filter(({ start, end }) => end - start > this.#unnoticedMs);
    this.dispatchEvent(new Event("change"));
  }

  /** All that this page has played is sent each time, so one that fails costs nothing. */
  async save() {
    const spans = this.#played;
    if (spans === this.#saved) return;
    const response = await post(this.#address, new URLSearchParams({ spans }), { keepalive: true }).catch(() => {});
    if (response?.status === 204) this.#saved = spans;
  }

  get #played() {
    return JSON.stringify(joined(this.#player.played).map(({ start, end }) => [start, end]));
  }
}
