// Record or choose, listen, and send. templates/portal/parts/capture.html lists the options.

import { SILENCE_DB, SILENCE_MS } from "../recorder/microphone.js";
import { Panel, SILENT, TICK_MS } from "../recorder/panel.js";
import * as takes from "../recorder/takes.js";
import { Stopwatch } from "../stopwatch.js";
import { Refusal, abandon, send } from "./send.js";

const root = document.getElementById("capture");
const [audio, clock, meter, bar, input] = ["audio", "[role=timer]", "meter", "progress", "input"].map(
  (selector) => root.querySelector(selector),
);
const prompt = document.querySelector("[data-capture-prompt]");
const { url, slot } = root.dataset;
const longestMs = 1000 * root.dataset.maxSeconds;
const thinkingMs = 1000 * root.dataset.thinkSeconds;
const isOneTake = "oneTake" in root.dataset;

const RECORDED = "Not sent yet. Listen if you like, then press Send.";
const INTERRUPTED = "The recording was interrupted. What was recorded until then is kept.";
const NO_PROMPT = "The question could not be loaded. Check your connection, and start again.";
const PROMPT_PATIENCE_MS = 20000;
const WAITING = "The connection has dropped. Keep this page open, and sending will carry on.";

let microphone, recorder, watch, ticker, heardAtMs, stopWasAsked, take, sound, sending, wakeLock;

// A phone whose screen locks stops recording and sending.
async function stayAwake() {
  const isBusy = ["thinking", "recording", "sending"].includes(panel.state);
  wakeLock?.release();
  wakeLock = isBusy ? await navigator.wakeLock?.request("screen").catch(() => null) : null;
}

function show(state, status) {
  panel.show(state, status);
  stayAwake();
}

function time(onTick) {
  clearInterval(ticker);
  watch = new Stopwatch();
  watch.start();
  ticker = setInterval(onTick, TICK_MS);
  onTick();
}

const timeLeft = (limitMs) => new Stopwatch(Math.max(0, limitMs - watch.elapsedMs + 999));

// A test's question is not in the page, where it could be read before the clock starts.
async function fillPrompt() {
  if (!prompt?.dataset.textUrl) return true;
  try {
    const signal = AbortSignal.timeout(PROMPT_PATIENCE_MS);
    const response = await fetch(prompt.dataset.textUrl, { method: "POST", signal });
    // The link has ended, or another tab has answered. The page says which.
    if (response.status === 404) location.reload();
    prompt.textContent = (await response.json()).text;
    return true;
  } catch {
    return false;
  }
}

function whileThinking() {
  meter.value = microphone.peakDb();
  clock.textContent = timeLeft(thinkingMs);
  if (watch.elapsedMs >= thinkingMs) actions.speak();
}

function whileRecording() {
  const peak = microphone.peakDb();
  meter.value = peak;
  clock.textContent = isOneTake ? `${timeLeft(longestMs)} left` : watch;
  if (peak > SILENCE_DB) heardAtMs = watch.elapsedMs;
  panel.warn(watch.elapsedMs - heardAtMs > SILENCE_MS ? SILENT : "");
  if (watch.elapsedMs >= longestMs) actions.stop();
}

function onRecorded(recorded) {
  clearInterval(ticker);
  sound = recorded;
  if (!sound.size) {
    panel.warn("Nothing was recorded. Please try again.");
    return show("idle");
  }
  panel.warn(stopWasAsked ? "" : INTERRUPTED);
  return isOneTake ? actions.send() : offer();
}

function offer() {
  if (take.isFile) {
    const megabytes = Math.max(0.1, sound.size / 2 ** 20).toFixed(1);
    return show("chosen", `Your file (${megabytes} MB) is not sent yet. Press Send.`);
  }
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(sound);
  return show("recorded", RECORDED);
}

function onProgress(share) {
  bar.value = share;
  panel.tell(share < 1 ? "Sending. Please keep this page open." : "Checking the recording");
}

async function onRefused({ message, isFinal }) {
  panel.warn(message);
  if (!isFinal) return offer();
  await takes.forget(slot);
  return show("idle");
}

const actions = {
  async start() {
    microphone = await panel.microphone();
    if (!microphone) return;
    if (!(await fillPrompt())) {
      microphone.close();
      panel.warn(NO_PROMPT);
      return show("idle");
    }
    await takes.forget(slot);
    if (!thinkingMs) return actions.speak();
    show("thinking", "Time to think. The recording starts by itself.");
    time(whileThinking);
  },
  speak() {
    take = { slot, key: crypto.randomUUID(), at: Date.now() };
    takes.keep(take);
    let chunks = 0;
    recorder = microphone.record(onRecorded, (chunk) => takes.keepChunk(slot, chunks++, chunk));
    [heardAtMs, stopWasAsked] = [0, false];
    show("recording", "Recording");
    time(whileRecording);
    prompt?.scrollIntoView();
  },
  stop() {
    stopWasAsked = true;
    recorder.stop();
  },
  choose: () => input.click(),
  async send() {
    audio.pause();
    if (!isOneTake) panel.warn("");
    show("sending");
    onProgress(0);
    sending = new AbortController();
    const options = { onProgress, onWaiting: () => panel.tell(WAITING), signal: sending.signal };
    takes.keep({ ...take, isSending: true });
    try {
      const next = await send(url, take.key, sound, options);
      if (!next) return;
      await takes.forget(slot);
      show("sent");
      location.replace(next);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      onRefused(error);
    }
  },
  halt() {
    sending.abort();
    takes.keep(take);
    offer();
  },
  async discard() {
    if (!take.isFile && !confirm("Delete this recording and try again?")) return;
    audio.pause();
    abandon(url, take.key, sound);
    await takes.forget(slot);
    panel.warn("");
    show("idle");
  },
};

const panel = new Panel(root, actions);

input?.addEventListener("change", async () => {
  const [file] = input.files;
  if (!file) return;
  input.value = "";
  panel.warn(file.size ? "" : "This file is empty. Please choose another.");
  if (!file.size) return;
  // The same file has the same key, so it resumes even where the browser could not keep it.
  take = { slot, key: `${file.size}-${file.lastModified}`, at: Date.now(), isFile: true };
  sound = file;
  takes.forget(slot);
  takes.keep(take);
  takes.keepChunk(slot, 0, file);
  offer();
});

document.addEventListener("visibilitychange", stayAwake);
addEventListener("beforeunload", (event) => panel.state === "recording" && event.preventDefault());
// The Back button can restore the page as it was left, with what has since been sent.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const kept = await takes.recall(slot);
if (kept) {
  sound = kept.sound;
  take = { ...kept.take, isSending: false };
  if (kept.take.isSending || isOneTake) actions.send();
  else offer();
} else show("idle");
