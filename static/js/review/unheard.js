// Shows what is still to hear: as a figure, under the waveform, and beside the transcript's lines.

import { clock } from "../results/time.js";

// A gap that begins this soon is the one that playing on will reach.
const NEAR_MS = 3000;

const byId = (id) => document.getElementById(id);

export function showUnheard(heard, { duration, position }, lines) {
  const { gaps, heardMs, toHearMs } = heard;
  const left = toHearMs - heardMs;
  byId("heard").textContent = left ? `${clock(Math.max(left, 1000))} still to hear` : "All heard";
  byId("heard-share").value = toHearMs ? heardMs / toHearMs : 1;
  byId("to-unheard").hidden = gaps.every(({ start, end }) => start <= position + NEAR_MS && position <= end);
  const percent = (ms) => `${(100 * ms) / duration}%`;
  const strip = (className) => ({ start, end }) => {
    const element = Object.assign(document.createElement("span"), { className });
    Object.assign(element.style, { left: percent(start), width: percent(end - start) });
    return element;
  };
  byId("unheard").replaceChildren(...gaps.map(strip("gap")), ...heard.passedOver.map(strip("passed-over")));
  lines.showUnheard(gaps);
}
