// The recorder on the add-sample page. What it records becomes the form's file.

import { Stopwatch } from "../stopwatch.js";
import { SILENCE_DB, SILENCE_MS, canRecord, openMicrophone } from "./microphone.js";

const form = document.getElementById("upload");
const input = form.elements.file;
const panel = document.getElementById("recorder");
const audio = panel.querySelector("audio");
const [clock, level, status, problem, copy] = ["clock", "level", "status", "problem", "copy"].map(
  (name) => document.getElementById(`recorder-${name}`),
);

const TICK_MS = 100;
// A minute short, since a hidden tab's timers can run that late.
const LONGEST_MS = (Number(panel.dataset.maxHours) * 60 - 1) * 60_000;

const UNAVAILABLE =
  "This browser cannot record here. It needs an https address, or the computer that Hearken runs on.";
const REFUSALS = {
  NotAllowedError: "The microphone is blocked. Allow it in the address bar, then start again.",
  NotFoundError: "No microphone was found. Plug one in, then start again.",
};
const IN_USE = "The microphone could not be opened. Another program may be using it.";
const SILENT = "Nothing is heard. Check that the microphone is not muted.";
const UNPLUGGED = "The microphone stopped. What was recorded until then is kept.";
const STATUS = {
  idle: "",
  opening: "Waiting for the microphone",
  recording: "Recording",
  paused: "Paused",
  recorded: "Not saved yet. Listen if you wish, then press Analyse.",
};

let state, microphone, take, watch, ticker, wakeLock, heardAtMs, stopWasAsked;

function show(next) {
  const hadFocus = panel.contains(document.activeElement) || state === "opening";
  state = next;
  for (const part of panel.querySelectorAll("[data-when]")) {
    part.hidden = !part.dataset.when.split(" ").includes(state);
  }
  status.textContent = STATUS[state];
  // Holds off the idle lock.
  panel.toggleAttribute("data-busy", state === "recording");
  // Choosing a file would silently replace the recording.
  input.parentElement.hidden = state !== "idle";
  form.elements.text.parentElement.hidden = state !== "idle" && !form.elements.text.value;
  form.dataset.notReady = ["idle", "recorded"].includes(state) ? "" : "Stop the recording first.";
  form.dispatchEvent(new Event("recorder"));
  // The last button, so that pressing Pause twice resumes and does not stop.
  const control = [...panel.querySelectorAll("button:not([hidden])")].at(-1);
  if (hadFocus) (state === "recorded" ? audio : control)?.focus();
}

function say(message) {
  if (problem.textContent !== message) problem.textContent = message;
  problem.hidden = !message;
}

function tick() {
  const peak = microphone.peakDb();
  level.value = peak;
  clock.textContent = watch;
  if (peak > SILENCE_DB) heardAtMs = watch.elapsedMs;
  say(watch.elapsedMs - heardAtMs > SILENCE_MS ? SILENT : "");
  if (watch.elapsedMs >= LONGEST_MS) actions.stop();
}

function keep(sound) {
  clearInterval(ticker);
  wakeLock?.release();
  if (!sound.size) {
    say("Nothing was recorded.");
    return show("idle");
  }
  say(stopWasAsked ? "" : UNPLUGGED);
  const time = new Date().toTimeString().slice(0, 5).replace(":", ".");
  const name = `Recorded at ${time}.${sound.type.match(/\/(\w+)/)?.[1] ?? "webm"}`;
  const chosen = new DataTransfer();
  chosen.items.add(new File([sound], name, { type: sound.type }));
  input.files = chosen.files;
  audio.src = copy.href = URL.createObjectURL(sound);
  copy.download = name;
  show("recorded");
}

function dropFile() {
  input.value = "";
  input.dispatchEvent(new Event("change"));
}

const actions = {
  async start() {
    if (!canRecord) return say(UNAVAILABLE);
    say("");
    show("opening");
    try {
      microphone = await openMicrophone();
      take = microphone.record(keep);
    } catch (error) {
      show("idle");
      return say(REFUSALS[error.name] ?? IN_USE);
    }
    dropFile();
    [watch, heardAtMs, stopWasAsked] = [new Stopwatch(), 0, false];
    watch.start();
    ticker = setInterval(tick, TICK_MS);
    show("recording");
    // A phone whose screen locks may stop recording.
    wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  },
  pause() {
    take.pause();
    watch.pause();
    show("paused");
  },
  resume() {
    take.resume();
    watch.start();
    show("recording");
  },
  stop() {
    stopWasAsked = true;
    take.stop();
  },
  discard() {
    if (!confirm("Discard this recording? It has not been saved.")) return;
    audio.pause();
    URL.revokeObjectURL(audio.src);
    dropFile();
    say("");
    show("idle");
  },
};

panel.addEventListener("click", ({ target }) => actions[target.dataset.do]?.());
// The file field is hidden while it holds a recording, so the server's refusal is shown here.
form.addEventListener("refused", ({ detail }) => state === "recorded" && say(detail.file?.[0] ?? ""));
form.addEventListener("stored", () => show("idle"));
window.addEventListener("beforeunload", (event) => state !== "idle" && event.preventDefault());

show("idle");
panel.hidden = false;
