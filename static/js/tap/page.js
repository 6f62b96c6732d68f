// The tap counter's keys, buttons and figures.

import { csrfToken } from "../csrf.js";
import { TapCount } from "./count.js";

const form = document.getElementById("tap");
const part = (name) => document.getElementById(`tap-${name}`);
const { key, id, rule } = form.dataset;
const count = new TapCount(key, { id, rule, task: form.elements.task.value });

const TICK_MS = 250;
const KEYS = { s: "stuttered", f: "other", z: "undo", backspace: "undo", p: "timer" };
const NOT_SENT =
  "The count was not saved, and is still here. Check the connection and that you are signed in, " +
  "then save again.";

// No tap is taken while the count is being sent, or after it has been.
let isClosed = false;

function show() {
  const { syllables, stuttered, watch } = count;
  part("syllables").textContent = syllables;
  part("stuttered").textContent = stuttered;
  part("percent").textContent = syllables ? ((100 * stuttered) / syllables).toFixed(1) : "–";
  part("clock").textContent = watch;
  part("timer").textContent = watch.isRunning ? "Pause timer" : "Start timer";
  form.elements.task.value = count.task;
  for (const line of form.querySelectorAll("[data-rule]")) {
    line.hidden = line.dataset.rule !== count.rule;
  }
}

function say(message) {
  part("problem").textContent = message;
  part("problem").hidden = !message;
}

const actions = {
  stuttered: () => count.tap(true),
  other: () => count.tap(false),
  undo: () => count.undo(),
  timer: () => (count.watch.isRunning ? count.watch.pause() : count.watch.start()),
  task: () => (count.task = form.elements.task.value),
  tick: () => {},
};

function act(name) {
  if (isClosed) return;
  actions[name]();
  show();
  count.store();
}

// Fingers alternate too fast for clicks, which need one to lift before the next comes down.
for (const pad of form.querySelectorAll("[data-pad]")) {
  pad.addEventListener("pointerdown", (event) => event.button === 0 && act(pad.dataset.pad));
  pad.addEventListener("click", (event) => isFromKeyboard(event) && act(pad.dataset.pad));
}

function isFromKeyboard(click) {
  return click.detail === 0 && !click.pointerType;
}

for (const button of form.querySelectorAll("[data-do]")) {
  button.addEventListener("click", () => act(button.dataset.do));
}
form.addEventListener("change", () => act("task"));

document.addEventListener("keydown", (event) => {
  const name = KEYS[event.key.toLowerCase()];
  if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) act(name);
});

part("reset").addEventListener("click", () => {
  if (count.syllables && !confirm("Throw away this count?")) return;
  count.forget();
  // For a new id.
  location.reload();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isClosed) return;
  count.watch.pause();
  act("tick");
  isClosed = true;
  const body = new URLSearchParams({
    csrfmiddlewaretoken: csrfToken(form),
    count_id: count.id,
    task: count.task,
    syllables: count.syllables,
    stuttered_syllables: count.stuttered,
    duration_ms: count.watch.elapsedMs,
    count_word_repetitions: count.rule,
  });
  const answer = await fetch(location.pathname, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ problem: NOT_SENT }));
  if (answer.url) {
    count.forget();
    return location.assign(answer.url);
  }
  isClosed = false;
  say(answer.problem);
});

// Another tab has the same count open. If it saved the count, this one needs a new id.
window.addEventListener("storage", (event) => {
  if (event.key !== key) return;
  count.load();
  if (event.newValue === null) location.reload();
  else show();
});
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

setInterval(() => count.watch.isRunning && act("tick"), TICK_MS);
part("restored").hidden = !count.syllables;
show();
