// Draws a stretch of the recording's outline on a canvas, with the events that fall in it.

const BAR_PX = 2;
const GAP_PX = 1;
const LETTER_PX = 16;
const WAVE_COLOUR = "#7d8c92";

export async function loadOutline({ dataset }) {
  const response = await fetch(dataset.peaks);
  if (!response.ok || response.redirected) throw new Error("The waveform was not sent.");
  return {
    peaks: new Uint8Array(await response.arrayBuffer()),
    perSecond: Number(dataset.peaksPerSecond),
    max: Number(dataset.peakMax),
  };
}

export class Waveform {
  #canvas;
  #outline;
  #lettered;
  #colours = new Map();
  #font;
  #ink;
  #last;
  #size = { width: 0, height: 0 };

  /** `outline` is {peaks, perSecond, max}, and each event {start, end, kind, group, label}. */
  constructor(canvas, outline, events, { lettered = false } = {}) {
    this.#canvas = canvas;
    this.#outline = outline;
    this.events = events;
    this.#lettered = lettered;
    const { fontFamily, color } = getComputedStyle(document.body);
    [this.#font, this.#ink] = [`650 11px ${fontFamily}`, color];
    // Sizes are read only here, since reading one at each frame would lay the page out again.
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      canvas.width = Math.round(contentRect.width * devicePixelRatio);
      canvas.height = Math.round(contentRect.height * devicePixelRatio);
      if (this.#last) this.draw(...this.#last);
    }).observe(canvas);
  }

  /** The time under a pointer event. */
  timeAt({ clientX }) {
    const [{ start, end }] = this.#last;
    const { left, width } = this.#canvas.getBoundingClientRect();
    return start + ((clientX - left) / width) * (end - start);
  }

  draw(view, playhead) {
    this.#last = [view, playhead];
    const { width, height } = this.#size;
    if (!width) return;
    const pen = this.#canvas.getContext("2d");
    const scale = this.#canvas.width / width;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.clearRect(0, 0, width, height);
    const x = (ms) => ((ms - view.start) / (view.end - view.start)) * width;
    const bands = this.events
      .filter(({ start, end }) => end >= view.start && start <= view.end)
      .map((event) => ({
        event,
        left: x(event.start),
        across: Math.max(x(event.end) - x(event.start), 1),
        ...this.#coloursOf(event),
      }));

    for (const { left, across, tint } of bands) {
      pen.fillStyle = tint;
      pen.fillRect(left, 0, across, height);
    }
    this.#drawBars(pen, view, width, this.#lettered ? LETTER_PX : 0, height - 4);
    for (const band of bands) this.#drawMark(pen, band, height);
    if (playhead !== undefined) {
      pen.fillStyle = this.#ink;
      pen.fillRect(x(playhead) - 1, 0, 2, height);
    }
  }

  #drawBars(pen, view, width, top, bottom) {
    const { peaks, perSecond, max } = this.#outline;
    const peakAt = (px) => ((view.start + (px / width) * (view.end - view.start)) * perSecond) / 1000;
    pen.fillStyle = WAVE_COLOUR;
    for (let px = 0; px < width; px += BAR_PX + GAP_PX) {
      const [first, last] = [Math.floor(peakAt(px)), Math.ceil(peakAt(px + BAR_PX + GAP_PX))];
      let peak = 0;
      for (const each of peaks.subarray(first, last)) peak = Math.max(peak, each);
      // The root lifts quiet sounds, such as a held "s", clear of silence.
      const length = Math.max(1, Math.sqrt(peak / max) * (bottom - top));
      pen.fillRect(px, (top + bottom - length) / 2, BAR_PX, length);
    }
  }

  #drawMark(pen, { event, left, across, ink }, height) {
    pen.fillStyle = ink;
    if (event.group === "stutter-like") pen.fillRect(left, height - 3, across, 3);
    if (!this.#lettered) return;
    pen.font = this.#font;
    pen.fillText(event.label, Math.max(left, 0) + 2, LETTER_PX - 4);
  }

  #coloursOf({ kind, group }) {
    const key = `${kind} ${group}`;
    if (!this.#colours.has(key)) {
      const element = document.body.appendChild(document.createElement("span"));
      Object.assign(element.dataset, { kind, class: group });
      const style = getComputedStyle(element);
      const [ink, tint] = ["--kind", "--kind-tint"].map((name) => style.getPropertyValue(name));
      this.#colours.set(key, { ink, tint });
      element.remove();
    }
    return this.#colours.get(key);
  }
}
