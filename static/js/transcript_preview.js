// Shows who speaks in a transcript, and what will be counted, as soon as it is pasted or chosen.

import { csrfToken } from "./csrf.js";

const form = document.getElementById("upload");
const panel = document.getElementById("preview");
const { file, text, transcript_file: ownFile, transcript_text: ownText } = form.elements;

const TYPING_PAUSE_MS = 400;
const UNCHECKED = "The server did not answer, or you are signed out. Mend that, then press Analyse again.";

// What the clinician chose for this transcript, as against what was suggested.
let answers = {};
let timer = null;
let latest = Promise.resolve();
let shownAt = 0;

export function isTranscript({ name }) {
  return file.dataset.transcripts.split(" ").some((suffix) => name.toLowerCase().endsWith(suffix));
}

// The transcript alone: a recording is sent once, with the form.
function transcript() {
  // Separate samples are each looked at as they are sent.
  if (file.files.length > 1 && ownFile.disabled) return null;
  const [sample] = file.files;
  const hasRecording = sample && !isTranscript(sample);
  const [chosen, typed] = hasRecording ? [ownFile.files[0], ownText.value] : [sample, text.value];
  if (chosen ? chosen.size > Number(file.dataset.transcriptBytes) : !typed.trim()) return null;
  const data = new FormData();
  data.set("csrfmiddlewaretoken", csrfToken(form));
  data.set(chosen ? "file" : "text", chosen ?? typed);
  if (hasRecording) data.set("has_recording", "on");
  for (const [name, value] of Object.entries(answers)) data.set(name, value);
  return data;
}

async function fetched(body) {
  const answer = await fetch(panel.dataset.url, { method: "POST", body }).catch(() => null);
  return answer?.ok && !answer.redirected ? (await answer.text()).trim() : null;
}

function refresh({ isNew }) {
  clearTimeout(timer);
  timer = null;
  const body = transcript();
  const request = (body ? fetched(body) : Promise.resolve("")).then((html) => {
    if (request !== latest || timer) return;
    const focused = panel.contains(document.activeElement) && document.activeElement;
    // If it could not be fetched, sending the sample says why.
    panel.innerHTML = html ?? "";
    panel.hidden = !html;
    if (isNew) shownAt = performance.now();
    const inputs = [...panel.querySelectorAll("input")];
    inputs.find(({ name, value }) => name === focused.name && value === focused.value)?.focus();
  });
  latest = request;
}

for (const input of [file, text, ownFile, ownText]) {
  const isFile = input.type === "file";
  input.addEventListener(isFile ? "change" : "input", ({ inputType }) => {
    // An answer holds through corrections, but not for another transcript.
    if (isFile || inputType === "insertFromPaste" || !input.value) answers = {};
    clearTimeout(timer);
    timer = setTimeout(() => refresh({ isNew: true }), isFile ? 0 : TYPING_PAUSE_MS);
  });
}

panel.addEventListener("change", ({ target }) => {
  answers[target.name] = target.value;
  if (target.name === "patient_code") refresh({ isNew: false });
});

document.getElementById("how-several")?.addEventListener("change", () => {
  timer = setTimeout(() => refresh({ isNew: true }));
});

// A reload or the Back button restores what was typed.
window.addEventListener("pageshow", () => refresh({ isNew: true }));

/** For one of several files: whether a person must see its preview before it is counted. */
export async function lookNeededAt(one) {
  if (!isTranscript(one) || one.size > Number(file.dataset.transcriptBytes)) return {};
  const body = new FormData();
  body.set("csrfmiddlewaretoken", csrfToken(form));
  body.set("file", one);
  const html = await fetched(body);
  if (html === null) return { problem: UNCHECKED };
  return { isNeeded: Boolean(new DOMParser().parseFromString(html, "text/html").querySelector("[data-needs-a-look]")) };
}

/** Brings the preview up to date. True if it has only now appeared, with something to check. */
export async function previewNeedsALook() {
  if (timer) refresh({ isNew: true });
  const pressedAt = performance.now();
  await latest;
  const card = panel.querySelector("[data-needs-a-look]");
  if (!card || shownAt < pressedAt) return false;
  card.focus();
  return true;
}
