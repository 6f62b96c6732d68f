// Recording in the room: the sound and the taps go to the server as they are made.

import { terms } from "../terms.js";
import { SILENCE_DB, SILENCE_MS } from "../recorder/microphone.js";
import { Panel, SILENT, TICK_MS } from "../recorder/panel.js";
import * as takes from "../recorder/takes.js";
import { Stopwatch } from "../stopwatch.js";
import { Refusal, Stream } from "./stream.js";
import { listenForTaps } from "./taps.js";

const root = document.getElementById("live");
const [activity, syllables, figures, pad, copy] = ["activity", "syllables", "figures", "pad", "copy"].map(
  (id) => document.getElementById(id),
);
const [clock, meter, reveal] = ["[role=timer]", "meter", "[data-do=figures]"].map((each) => root.querySelector(each));
const { slot, sampleUrl } = root.dataset;
// A minute short, since a hidden tab's timers can run that late.
const longestMs = (root.dataset.maxHours * 60 - 1) * 60_000;

const STATUS = {
  idle: `Put the microphone about 30 cm from the ${terms.patient}.`,
  recording: `Recording. If you wish, mark each ${terms.stutter} as you hear it, and hold for a long one.`,
  paused: "Paused",
  sending: "Saving the recording",
};
const KEPT = "The sound is kept in this browser, and will be sent. Leave this page open.";
const UNPLUGGED = "The microphone stopped.";
const OTHER_TAB = "This is being recorded in another tab.";
const NOTHING = "Nothing has been recorded.";

const watch = new Stopwatch();
let take = { slot, taps: [], lengthMs: 0 };
let microphone, recorder, stream, ticker, wakeLock, count;
let [heardAtMs, trouble, stopWasAsked] = [0, "", false];

function show(state, status = STATUS[state]) {
  panel.show(state, status);
  // Holds off the idle lock.
  root.toggleAttribute("data-busy", ["recording", "sending"].includes(state));
  stayAwake();
}

// A phone whose screen locks stops recording and sending.
async function stayAwake() {
  wakeLock?.release();
  wakeLock = "busy" in root.dataset ? await navigator.wakeLock?.request("screen").catch(() => null) : null;
}

function showPrompt() {
  for (const prompt of document.querySelectorAll("[data-activity]")) {
    prompt.hidden = prompt.dataset.activity !== activity.value;
  }
}

function showCount() {
  const percent = (value) => `${value.toFixed(1)} %SS`;
  syllables.textContent = count?.syllables ?? "–";
  const found = [
    count?.percent_ss != null && `${percent(count.percent_ss)} by the draft`,
    count?.percent_ss_by_taps != null && `${percent(count.percent_ss_by_taps)} by your taps`,
  ].filter(Boolean);
  const taps = `Taps: ${take.taps.length}.`;
  figures.textContent = found.length
    ? `Provisional, for the voice taken as the ${terms.patient}, up to ${new Stopwatch(count.drafted_ms)}: ${found.join(", and ")}. ${taps}`
    : `%SS is not measured yet. ${taps}`;
}

function keep() {
  takes.keep(Object.assign(take, { lengthMs: watch.elapsedMs, activity: activity.value }));
  showCount();
}

function tick() {
  const peak = microphone.peakDb();
  meter.value = peak;
  clock.textContent = watch;
  if (peak > SILENCE_DB) heardAtMs = watch.elapsedMs;
  panel.warn(watch.elapsedMs - heardAtMs > SILENCE_MS ? SILENT : trouble);
  if (watch.elapsedMs >= longestMs) actions.stop();
}

function onChunk(chunk) {
  takes.keepChunk(slot, take.chunks++, chunk);
  keep();
  stream.add(chunk);
}

function onRecorded() {
  clearInterval(ticker);
  watch.pause();
  Object.assign(take, { isLive: false, isStopped: stopWasAsked });
  keep();
  if (panel.state === "refused") return offerCopy();
  show("sending");
  stream.hurry();
}

function offerCopy() {
  copy.href = URL.createObjectURL(stream.sound);
  copy.download = `recording.${stream.sound.type.match(/\/(\w+)/)?.[1] ?? "webm"}`;
}

function offerInterrupted(lengthMs) {
  show("interrupted", `This recording was not stopped. Its ${new Stopwatch(lengthMs)} of sound is safe on the server.`);
}

async function send() {
  const listeners = {
    onAnswer(answer) {
      [trouble, count] = ["", answer.count];
      if (!take.isLive) panel.warn("");
      showCount();
    },
    onTrouble: (cause) => panel.warn((trouble = `${cause} ${KEPT}`)),
  };
  try {
    const { url = sampleUrl } = await stream.send(() => ({ ...take }), listeners);
    await takes.forget(slot);
    if (!url) {
      offerInterrupted(take.lengthMs);
      return panel.warn(recorder ? UNPLUGGED : "");
    }
    show("sent", STATUS.sending);
    location.replace(url);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    clearInterval(ticker);
    show("refused", "This browser still has the sound.");
    panel.warn(error.message);
    if (take.isLive) recorder.stop();
    else offerCopy();
  }
}

const actions = {
  async start() {
    microphone = await panel.microphone();
    if (!microphone) return;
    Object.assign(take, { key: crypto.randomUUID(), at: Date.now(), chunks: 0, isLive: true });
    stream = new Stream(root.dataset);
    recorder = microphone.record(onRecorded, onChunk);
    watch.start();
    keep();
    ticker = setInterval(tick, TICK_MS);
    show("recording");
    send();
  },
  pause() {
    recorder.requestData();
    recorder.pause();
    watch.pause();
    show("paused");
  },
  resume() {
    recorder.resume();
    watch.start();
    show("recording");
  },
  stop() {
    stopWasAsked = true;
    recorder.stop();
  },
  undo() {
    if (!take.isLive) return;
    take.taps.pop();
    keep();
  },
  figures() {
    figures.hidden = !figures.hidden;
    reveal.setAttribute("aria-expanded", !figures.hidden);
    reveal.textContent = figures.hidden ? "Show %SS" : "Hide %SS";
  },
  async forget() {
    if (!confirm("Remove this sound from the browser? What the server lacks of it will be lost.")) return;
    await takes.forget(slot);
    location.reload();
  },
};

const panel = new Panel(root, actions);

async function open() {
  const kept = "isOwn" in root.dataset && (await takes.recall(slot));
  if (kept) {
    take = { ...kept.take, isLive: false };
    stream = new Stream(root.dataset, [kept.sound]);
    show("sending");
    return send();
  }
  if (sampleUrl) return location.replace(sampleUrl);
  if (!("mayStart" in root.dataset)) {
    const lengthMs = Number(root.dataset.lengthMs);
    return lengthMs ? offerInterrupted(lengthMs) : show("empty", NOTHING);
  }
  show("idle");
  // The Back button or a reload must not switch the microphone on.
  const isReturn = performance.getEntriesByType("navigation").some(({ type }) => type !== "navigate");
  if (!isReturn && "startsNow" in root.dataset) actions.start();
}

listenForTaps(pad, take.taps, {
  now: () => (panel.state === "recording" ? watch.elapsedMs : undefined),
  onChange: keep,
});
document.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey }) => {
  if (key.toLowerCase() === "z" && !(repeat || ctrlKey || metaKey)) actions.undo();
});
activity.addEventListener("change", showPrompt);
document.addEventListener("visibilitychange", stayAwake);
addEventListener("beforeunload", (event) => {
  if (take.isLive || panel.state === "sending") event.preventDefault();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
showPrompt();

// Two tabs would share one kept take, so the second waits until the first has gone.
const waiting = setTimeout(show, 1000, "waiting", OTHER_TAB);
const locks = navigator.locks ?? { request: (_, work) => work() };
locks.request(slot, () => {
  clearTimeout(waiting);
  // What this page was told has gone stale meanwhile.
  if (panel.state === "waiting") return location.reload();
  open();
  return new Promise(() => {});
});
