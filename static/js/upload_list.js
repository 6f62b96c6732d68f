// Several files, each its own sample. Each is sent by itself, so one bad file loses no other.

import { lookNeededAt } from "./transcript_preview.js";
import { sendSample } from "./upload_request.js";

const form = document.getElementById("upload");
const input = form.elements.file;
const card = document.getElementById("added");
const template = card.querySelector("template");

const NEEDS_A_LOOK = "Check who speaks in it, and whether it is verbatim.";

// For each file that is listed: its row, and the address of its sample once it has one.
const entries = new Map();
let isSending = false;

function summarise() {
  const added = [...entries.values()].filter(({ url }) => url).length;
  const rest = !isSending && added < entries.size ? " The list says why the rest were not." : "";
  card.querySelector("[role=status]").textContent = `${added} of ${entries.size} added.${rest}`;
}

function show(file, { state, note = "", url, link = url, mayCheck = false }) {
  const entry = entries.get(file);
  const [tag, hint, anchor, button] = [".tag", ".hint", "a", "button"].map((each) => entry.row.querySelector(each));
  entry.url = url;
  tag.textContent = state;
  tag.className = `tag ${url ? "running" : note ? "failed" : ""}`;
  hint.textContent = note;
  anchor.hidden = !link;
  if (link) anchor.href = link;
  button.hidden = !mayCheck;
  summarise();
}

// Alone in the form, it gets the preview and every question that a single file does.
function takeAlone(file) {
  const alone = new DataTransfer();
  alone.items.add(file);
  input.files = alone.files;
  input.dispatchEvent(new Event("change"));
  input.focus();
}

function list(file) {
  if (!entries.has(file)) {
    const row = template.content.firstElementChild.cloneNode(true);
    row.querySelector("th").textContent = file.name;
    row.querySelector("button").addEventListener("click", () => isSending || takeAlone(file));
    card.querySelector("tbody").append(row);
    entries.set(file, { row });
  }
  show(file, { state: "Waiting" });
}

async function outcomeOf(file, shared, onProgress) {
  if (file.size > Number(input.dataset.maxBytes)) return { errors: { file: [input.dataset.tooLarge] } };
  const look = await lookNeededAt(file);
  if (look.problem) return look;
  if (look.isNeeded) return { errors: { file: [NEEDS_A_LOOK] }, mayCheck: true };
  shared.set("file", file);
  return sendSample(form, shared, onProgress);
}

function showOutcome(file, { url, errors, earlier, mayCheck }) {
  // The server answers a file that it has just taken as it did the first time.
  const isRepeat = url && [...entries.values()].some((each) => each.url === url);
  if (isRepeat) return show(file, { state: "Not added", note: "It is in this list already.", link: url });
  if (url) return show(file, { state: "Added", url });
  const note = Object.values(errors).flat().join(" ");
  show(file, { state: "Not added", note, link: earlier, mayCheck: mayCheck || Boolean(earlier) });
}

/** Gives { errors } or { problem } if it had to stop. The files that are left stay chosen. */
export async function sendEach(shared, onProgress) {
  const files = [...input.files].filter((file) => !entries.get(file)?.url);
  isSending = true;
  card.hidden = false;
  files.forEach(list);
  let stop = {};
  for (const [at, file] of files.entries()) {
    const report = (share) => onProgress((at + share) / files.length, `${at + 1} of ${files.length}, ${file.name}`);
    report(0);
    const outcome = await outcomeOf(file, shared, report);
    const isOfTheForm = outcome.errors && !outcome.errors.file && !outcome.earlier;
    if (outcome.problem || isOfTheForm) {
      stop = outcome;
      for (const left of files.slice(at)) show(left, { state: "Not sent", note: "Press Analyse again." });
      break;
    }
    showOutcome(file, outcome);
  }
  isSending = false;
  summarise();
  if (!stop.problem && !stop.errors) finish();
  return stop;
}

function finish() {
  input.value = "";
  input.dispatchEvent(new Event("change"));
  card.focus();
}

/** For a file that was sent alone. False if there is no list, so that the page can move on. */
export function noteAdded(file, url) {
  if (card.hidden || !file) return false;
  list(file);
  show(file, { state: "Added", url });
  finish();
  return true;
}

window.addEventListener("beforeunload", (event) => isSending && event.preventDefault());
