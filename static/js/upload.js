// Sends the sample form with a progress bar. A refusal leaves the form, and its files, as they are.

import { isTranscript, previewNeedsALook } from "./transcript_preview.js";
import { noteAdded, sendEach } from "./upload_list.js";
import { sendSample } from "./upload_request.js";

const form = document.getElementById("upload");
const input = form.elements.file;
const button = document.getElementById("analyse");
const repeat = document.getElementById("repeat");
const problem = document.getElementById("upload-problem");
const progress = document.getElementById("upload-progress");
const [label, bar] = progress.children;
// Missing where each file is another person's.
const question = document.getElementById("how-several");

const DOUBLE_CLICK_MS = 500;
const UNANSWERED = "Say whether these are separate samples or one call.";

function setBusy(busy) {
  button.disabled = busy;
  progress.hidden = !busy;
  // Holds off the idle lock.
  form.toggleAttribute("data-busy", busy);
  for (const card of form.querySelectorAll(":scope > .card")) card.inert = busy;
}

function showProblem(message = "") {
  problem.textContent = message;
  problem.hidden = !message;
}

function showErrors(errors = {}) {
  for (const field of form.querySelectorAll("[data-field]")) {
    const name = field.dataset.field;
    const messages = errors[name] ?? (name === "file" ? errors.call_files : undefined);
    const error = field.querySelector(".error");
    const control = field.querySelector("input, select, textarea");
    error.textContent = messages?.join(" ") ?? "";
    control.setAttribute("aria-invalid", Boolean(messages));
    const notes = [...field.querySelectorAll("p[id]")];
    control.setAttribute("aria-describedby", notes.map((note) => note.id).join(" "));
  }
  const first = form.querySelector("[aria-invalid='true']");
  first?.closest("details")?.setAttribute("open", "");
  first?.focus();
}

function showProgress(share, what = "") {
  bar.value = share;
  label.textContent = share < 1 ? `Uploading: ${what || `${Math.floor(share * 100)}%`}` : "Checking the sample";
}

function showRefusal({ errors, earlier, problem: message }) {
  setBusy(false);
  if (earlier) {
    repeat.hidden = false;
    repeat.querySelector("a").href = earlier;
  }
  showErrors(errors);
  showProblem(message);
}

// "one", "separate", "call", or "" until that has been said. It is never guessed.
function way() {
  if (input.files.length < 2) return "one";
  return question && !question.hidden ? form.elements.several.value : "separate";
}

function refusalOf(files) {
  const { maxFiles, maxBytes, tooLarge, callTooLarge } = input.dataset;
  const isTooLarge = files.reduce((sum, { size }) => sum + size, 0) > Number(maxBytes);
  if (files.length > Number(maxFiles)) return { file: [`Choose up to ${maxFiles} files at a time.`] };
  if (!way()) return { several: [UNANSWERED] };
  return isTooLarge && way() !== "separate" && { file: [way() === "call" ? callTooLarge : tooLarge] };
}

// The page has moved under the pointer.
async function outlastDoubleClick() {
  form.style.pointerEvents = "none";
  await new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
  form.style.pointerEvents = "";
}

async function sendSeparately() {
  const shared = new FormData(form);
  for (const name of ["patient_code", "verbatim"]) shared.delete(name);
  setBusy(true);
  const { errors, problem: message } = await sendEach(shared, showProgress);
  await outlastDoubleClick();
  showRefusal({ errors, problem: message });
}

async function sendAsOne(files) {
  // Held down meanwhile, so that a double click cannot go past the preview.
  button.disabled = true;
  if (await previewNeedsALook()) {
    await outlastDoubleClick();
    return setBusy(false);
  }
  const data = new FormData(form);
  if (way() === "call") {
    data.delete("file");
    for (const file of files) data.append("call_files", file);
  }
  setBusy(true);
  const outcome = await sendSample(form, data, showProgress);
  if (!outcome.url) return showRefusal(outcome);
  if (way() === "call" || !noteAdded(files[0], outcome.url)) return location.assign(outcome.url);
  // It was this recording's, and must not go with the next.
  for (const own of [form.elements.transcript_file, form.elements.transcript_text]) own.value = "";
  form.elements.transcript_file.dispatchEvent(new Event("change"));
  await outlastDoubleClick();
  setBusy(false);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const files = [...input.files];
  const refusal = refusalOf(files);
  showProblem();
  showErrors(refusal || {});
  if (!refusal) (way() === "separate" ? sendSeparately : sendAsOne)(files);
});

// Browsers give no way to take a chosen file back, so as to type a transcript after all.
for (const remove of form.querySelectorAll("[data-removes]")) {
  const chooser = form.elements[remove.dataset.removes];
  chooser.addEventListener("change", () => (remove.hidden = !chooser.value));
  remove.addEventListener("click", () => {
    chooser.value = "";
    chooser.focus();
    chooser.dispatchEvent(new Event("change"));
    showErrors();
  });
}

function fitToFiles() {
  const files = [...input.files];
  if (question) question.hidden = files.length < 2 || files.some(isTranscript);
  form.querySelector("[data-removes=file] button").textContent = files.length > 1 ? "Remove the files" : "Remove the file";
  for (const part of form.querySelectorAll("[data-shown-for]")) {
    part.hidden = !part.dataset.shownFor.split(" ").includes(way());
    for (const control of part.querySelectorAll("input, textarea")) control.disabled = part.hidden;
  }
}

input.addEventListener("change", () => {
  // What was said of one choice of files does not hold for the next.
  for (const answer of [form.elements.add_again, ...(form.elements.several ?? [])]) answer.checked = false;
  repeat.hidden = true;
  fitToFiles();
});
question?.addEventListener("change", () => {
  form.elements.add_again.checked = false;
  repeat.hidden = true;
  showErrors();
  fitToFiles();
});

// Set here, since without this script the server would be sent them all as one.
input.multiple = true;

// The Back button can restore the page as it was left, in mid-upload.
window.addEventListener("pageshow", () => {
  setBusy(false);
  fitToFiles();
});
