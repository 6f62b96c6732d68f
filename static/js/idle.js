// Tells the server that someone is there, and covers the page once nobody has been for too long.
// The page is never left, so a recording or an edit that is not yet saved stays as it is.

import { csrfToken } from "./csrf.js";

const TICK_MS = 1000;
const REPORT_MS = 30_000;
const PATIENCE_MS = 10_000;
// Longer than the longest recording. After it, a forgotten loop no longer holds the lock off.
const UNATTENDED_MS = 3.5 * 60 * 60 * 1000;

const UNREACHABLE = "The server cannot be reached. Try again in a moment.";
const SIGNED_OUT = "You are signed out. Sign in from a new tab, then come back to this one.";
const PAUSED = "There were too many tries, so sign-in to this account is paused for a while.";

const template = document.getElementById("lock");
const { activity, member } = template.dataset;
const limitMs = template.dataset.seconds * 1000;

let [touchedAt, activeAt, askedAt] = Array(3).fill(Date.now());
let deadline = Date.now() + limitMs;
let dialog;

function send(address, options) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken(document.forms[0]) };
  return fetch(address, { headers, signal: AbortSignal.timeout(PATIENCE_MS), ...options });
}

function noteActivity() {
  // The key that wakes a computer comes too late to keep its screen open.
  if (dialog || Date.now() >= deadline) return;
  activeAt = Date.now();
  deadline = activeAt + limitMs;
}

function isBusy() {
  const isPlaying = [...document.querySelectorAll("audio, video")].some((media) => !media.paused);
  return (isPlaying || document.querySelector("[data-busy]")) && Date.now() - touchedAt < UNATTENDED_MS;
}

/** The server's count stands, since it hears from every tab. Without it, this page's own does. */
async function ask(method) {
  askedAt = Date.now();
  try {
    const response = await send(activity, { method });
    const answer = response.redirected ? {} : await response.json();
    deadline = Date.now() + (answer.member === member ? answer.seconds_left * 1000 : 0);
  } catch {
    // The deadline stays as it was.
  }
  if (Date.now() >= deadline) lock();
  else if (dialog) uncover();
}

function lock() {
  if (dialog) return;
  for (const media of document.querySelectorAll("audio, video")) media.pause();
  dialog = document.importNode(template.content, true).querySelector("dialog");
  // A password must not reach the page's shortcuts.
  for (const type of ["keydown", "keyup"]) dialog.addEventListener(type, (key) => key.stopPropagation());
  dialog.addEventListener("close", () => dialog?.showModal());
  dialog.addEventListener("submit", unlock);
  document.body.append(dialog);
  document.body.classList.add("locked");
  dialog.showModal();
}

function uncover() {
  const cover = dialog;
  dialog = undefined;
  document.body.classList.remove("locked");
  touchedAt = Date.now();
  cover.classList.remove("lock");
  cover.close();
  cover.remove();
}

async function refusalOf(form) {
  try {
    const response = await send(form.action, { method: "POST", body: new FormData(form) });
    if (response.status === 429) return PAUSED;
    return response.redirected ? SIGNED_OUT : (await response.json()).error;
  } catch {
    return UNREACHABLE;
  }
}

async function unlock(submit) {
  submit.preventDefault();
  const form = submit.target;
  const refusal = await refusalOf(form);
  await ask("GET");
  form.querySelector(".error").textContent = refusal || SIGNED_OUT;
  form.reset();
}

async function tick() {
  if (isBusy()) noteActivity();
  const isDue = Date.now() - askedAt >= REPORT_MS;
  if (dialog ? isDue : Date.now() >= deadline) await ask("GET");
  else if (!dialog && isDue && activeAt > askedAt) await ask("POST");
  setTimeout(tick, TICK_MS);
}

for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  const touch = () => {
    touchedAt = Date.now();
    noteActivity();
  };
  document.addEventListener(type, touch, { capture: true, passive: true });
}
// It may have been unlocked in another tab.
window.addEventListener("focus", () => dialog && ask("GET"));

tick();
