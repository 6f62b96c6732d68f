// Shows what is still to hear: as a figure, under the waveform, and beside the transcript's lines.

import { clock } from "../results/time.js";

const byId = (id) => document.getElementById(id);

export function showUnheard(heard, duration, lines) {
  const { gaps, heardMs, toHearMs } = heard;
  const left = toHearMs - heardMs;
  byId("heard").textContent = left ? `${clock(Math.max(left, 1000))} still to hear` : "All heard";
  byId("heard-share").value = toHearMs ? heardMs / toHearMs : 1;
  byId("to-unheard").hidden = !left || !heardMs;
  const percent = (ms) => `${(100 * ms) / duration}%`;
  const strip = (className) => ({ start, end }) => {
    const element = Object.assign(document.createElement("span"), { className });
    Object.assign(element.style, { left: percent(start), width: percent(end - start) });
    return element;
  };
  byId("unheard").replaceChildren(...gaps.map(strip("gap")), ...heard.passedOver.map(strip("passed-over")));
  lines.showUnheard(gaps);
}
