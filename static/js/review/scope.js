// The desk's waveforms: the whole recording, and a close-up that zooms and whose edges drag.

import { Waveform } from "../results/waveform.js";

// From half a second, where one peak is several bars wide, to a minute.
const [LEAST_MS, USUAL_MS, MOST_MS] = [500, 8000, 64000];
// One peak of the outline, and the step of the keys that move an edge.
export const STEP_MS = 20;
// An hour's outline is slow to draw, and need not hold up the edit that changed it.
const WHOLE_DELAY_MS = 300;

/** The edit for moving one edge, which cannot pass the other or leave the recording. */
export function withEdge({ start, end }, edge, ms, duration) {
  end = Math.min(end, duration);
  if (edge === "start") start = Math.min(ms, end - STEP_MS);
  else end = Math.max(ms, start + STEP_MS);
  return { start_ms: Math.round(Math.max(start, 0)), end_ms: Math.round(Math.min(end, duration)) };
}

export class Scope {
  #desk;
  #player;
  #whole;
  #closeUp;
  #handles = [...document.querySelectorAll("[data-edge]")];
  #start = 0;
  #length = USUAL_MS;
  #dragged;
  #view;
  #timer;

  constructor(desk, player, outline, { onPick }) {
    [this.#desk, this.#player] = [desk, player];
    const canvas = document.getElementById("close-up");
    this.#whole = new Waveform(document.getElementById("whole"), outline, []);
    this.#closeUp = new Waveform(canvas, outline, [], { lettered: true });
    this.#length = Math.min(USUAL_MS, player.duration);
    canvas.addEventListener("click", (click) => onPick(this.#closeUp.timeAt(click)));
    canvas.addEventListener("wheel", (wheel) => this.#turn(wheel), { passive: false });
    for (const handle of this.#handles) this.#connect(handle);
    desk.addEventListener("change", () => this.#draw());
    desk.addEventListener("visit", () => this.centre());
    player.addEventListener("move", () => this.#follow());
    this.centre();
    this.#whole.draw({ start: 0, end: player.duration });
  }

  zoom(factor) {
    const most = Math.min(MOST_MS, this.#player.duration);
    this.#length = Math.min(Math.max(this.#length * factor, LEAST_MS), most);
    this.centre();
  }

  centre() {
    const { start, end } = this.#edges() ?? { start: this.#player.position, end: this.#player.position };
    this.#start = (start + end - this.#length) / 2;
    this.#draw();
  }

  #edges() {
    const { event, view } = this.#desk;
    return event && view.edgesOf(event);
  }

  /** Turn the page as the sound plays on, but never away from an event that is being heard. */
  #follow() {
    const { position, isOnStretch } = this.#player;
    const isOff = position < this.#start || position > this.#start + 0.9 * this.#length;
    if (isOff && !this.#dragged && !(isOnStretch && this.#edges())) this.#start = position - 0.1 * this.#length;
    this.#draw();
  }

  #turn(wheel) {
    if (!wheel.ctrlKey && Math.abs(wheel.deltaX) <= Math.abs(wheel.deltaY)) return;
    wheel.preventDefault();
    if (wheel.ctrlKey) return this.zoom(2 ** (wheel.deltaY / 200));
    this.#start += (wheel.deltaX / wheel.target.clientWidth) * this.#length;
    this.#draw();
  }

  #connect(handle) {
    const { edge } = handle.dataset;
    handle.addEventListener("pointerdown", ({ pointerId }) => handle.setPointerCapture(pointerId));
    handle.addEventListener("pointermove", (move) => {
      if (!handle.hasPointerCapture(move.pointerId) || !this.#edges()) return;
      this.#dragged = withEdge(this.#edges(), edge, this.#closeUp.timeAt(move), this.#player.duration);
      this.#draw();
    });
    handle.addEventListener("pointerup", () => this.#dragged && this.#desk.changeEvent(this.#dragged));
    handle.addEventListener("lostpointercapture", () => {
      this.#dragged = undefined;
      this.#draw();
    });
  }

  #draw() {
    const { duration, position } = this.#player;
    if (this.#view !== this.#desk.view) {
      this.#view = this.#desk.view;
      this.#whole.events = this.#closeUp.events = this.#view.events.filter(({ isCounted }) => isCounted);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#whole.draw({ start: 0, end: duration }), WHOLE_DELAY_MS);
    }
    this.#start = Math.max(0, Math.min(this.#start, duration - this.#length));
    this.#closeUp.draw({ start: this.#start, end: this.#start + this.#length }, position);
    const edges = this.#edges();
    for (const handle of this.#handles) {
      const { edge } = handle.dataset;
      const share = ((this.#dragged?.[`${edge}_ms`] ?? edges?.[edge]) - this.#start) / this.#length;
      handle.hidden = !(share >= 0 && share <= 1) && !(this.#dragged && edges);
      handle.style.left = `${100 * Math.min(Math.max(share, 0), 1)}%`;
      handle.classList.toggle("unset", this.#desk.event?.start === undefined);
    }
  }
}
