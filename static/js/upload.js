// Sends the sample form with a progress bar. A refusal leaves the form, and its file, as they are.

import { csrfToken } from "./csrf.js";
import { previewNeedsALook } from "./transcript_preview.js";

const form = document.getElementById("upload");
const button = document.getElementById("analyse");
const repeat = document.getElementById("repeat");
const problem = document.getElementById("upload-problem");
const progress = document.getElementById("upload-progress");
const [label, bar] = progress.children;

const DOUBLE_CLICK_MS = 500;
const SIGNED_OUT = "You are signed out. Sign in from another tab, then press Analyse again.";
const DROPPED = "The upload did not get through. Check the connection, then press Analyse again.";
const NOT_STORED = "The server could not store this sample. Its disk may be full.";

function setBusy(busy) {
  button.disabled = busy;
  progress.hidden = !busy;
  // Holds off the idle lock.
  form.toggleAttribute("data-busy", busy);
}

function showProblem(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

function showErrors(errors) {
  for (const field of form.querySelectorAll("[data-field]")) {
    const messages = errors[field.dataset.field];
    const error = field.querySelector(".error");
    const input = field.querySelector("input, select, textarea");
    error.textContent = messages?.join(" ") ?? "";
    input.setAttribute("aria-invalid", Boolean(messages));
    const notes = [...field.querySelectorAll("p[id]")];
    input.setAttribute("aria-describedby", notes.map((note) => note.id).join(" "));
  }
  const first = form.querySelector("[aria-invalid='true']");
  first?.closest("details")?.setAttribute("open", "");
  first?.focus();
}

function showProgress(share) {
  bar.value = share;
  label.textContent = share < 1 ? `Uploading: ${Math.floor(share * 100)}%` : "Checking the sample";
}

function onAnswer({ status, response, responseURL }) {
  if (response?.url) return location.assign(response.url);
  setBusy(false);
  if (response?.errors) {
    if (response.earlier) {
      repeat.hidden = false;
      repeat.querySelector("a").href = response.earlier;
    }
    showErrors(response.errors);
  } else if (status === 409) {
    showProblem(response.problem);
    // Once they have been told, pressing again sends it afresh.
    form.elements.form_key.value += "+";
  } else if (status === 413 || status === 400) showProblem("This sample is too large to send.");
  else if (status === 403 || responseURL !== endpoint()) showProblem(SIGNED_OUT);
  else showProblem(NOT_STORED);
}

function endpoint() {
  return location.origin + location.pathname;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  showProblem("");
  const { files, dataset } = form.elements.file;
  if (files[0]?.size > Number(dataset.maxBytes)) return showErrors({ file: [dataset.tooLarge] });
  showErrors({});
  // Held down meanwhile, so that a double click cannot go past the preview.
  button.disabled = true;
  if (await previewNeedsALook()) {
    // The page has moved under the pointer.
    form.style.pointerEvents = "none";
    await new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
    form.style.pointerEvents = "";
    return setBusy(false);
  }

  const data = new FormData(form);
  data.set("csrfmiddlewaretoken", csrfToken(form));

  // fetch() reports no progress of an upload.
  const request = new XMLHttpRequest();
  request.open("POST", endpoint());
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.addEventListener("progress", ({ loaded, total }) => showProgress(loaded / total));
  request.addEventListener("load", () => onAnswer(request));
  request.addEventListener("error", () => {
    setBusy(false);
    showProblem(DROPPED);
  });
  setBusy(true);
  showProgress(0);
  request.send(data);
});

// Browsers give no way to take a chosen file back, so as to type a transcript after all.
for (const remove of form.querySelectorAll("[data-removes]")) {
  const input = form.elements[remove.dataset.removes];
  input.addEventListener("change", () => (remove.hidden = !input.value));
  remove.addEventListener("click", () => {
    input.value = "";
    input.focus();
    input.dispatchEvent(new Event("change"));
    showErrors({});
  });
}

// Leave to add one file twice is not leave to add the next.
form.elements.file.addEventListener("change", () => {
  form.elements.add_again.checked = false;
  repeat.hidden = true;
});

// The Back button can restore the page as it was left, in mid-upload.
window.addEventListener("pageshow", () => setBusy(false));
