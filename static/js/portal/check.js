// The microphone check. It records nothing.

import { SILENCE_MS } from "../recorder/microphone.js";
import { Panel, SILENT, TICK_MS } from "../recorder/panel.js";

// The peaks of a voice at arm's length reach this, and those of a quiet room do not.
const VOICE_DB = -40;
// Longer than a tap on the screen.
const VOICE_MS = 600;

const root = document.getElementById("check");
const meter = root.querySelector("meter");

const panel = new Panel(root, {
  async start() {
    const microphone = await panel.microphone();
    if (!microphone) return;
    panel.show("listening");
    let [listenedMs, voiceMs] = [0, 0];
    setInterval(() => {
      const peak = microphone.peakDb();
      meter.value = peak;
      if (panel.state === "heard") return;
      listenedMs += TICK_MS;
      if (peak > VOICE_DB) voiceMs += TICK_MS;
      const isHeard = voiceMs >= VOICE_MS;
      panel.warn(!isHeard && listenedMs > SILENCE_MS ? SILENT : "");
      if (isHeard) panel.show("heard", "We can hear you. The microphone works.");
    }, TICK_MS);
    addEventListener("pagehide", microphone.close);
  },
});
// The button is hidden until now, since a press on a slow connection would be lost.
panel.show("idle");

// The Back button can restore the page with its microphone closed.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
