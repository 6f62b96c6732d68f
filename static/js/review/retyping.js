// The fields that retype the selected words and add missed ones. The server reads what is typed.

import { backToTranscript } from "./inspector.js";

const byId = (id) => document.getElementById(id);
const oneLine = (text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();
const textOf = (words) => words.map(({ text }) => text).join(" ");
const stretchOf = (words) => ({ first: words[0]?.id ?? null, last: words.at(-1)?.id ?? null });

/** Why these words cannot be retyped as one edit, if they cannot. */
function hindrance(words, { view }, field) {
  if (words.some(({ isUnread }) => isUnread)) return "These words can be retyped once they are saved.";
  if (textOf(words).length > field.maxLength) return "Select fewer words to retype them.";
  const speakers = new Set(words.map((word) => (view.roleOf(word) === "other" ? word.voice : view.roleOf(word))));
  return speakers.size > 1 ? "Retype one speaker’s words at a time." : "";
}

function connectText(desk) {
  const field = byId("text");
  // The selection can move on while the field is open, if a colleague edits.
  let words = [];

  function show() {
    if (field === document.activeElement) return;
    words = desk.words;
    field.placeholder = hindrance(words, desk, field);
    field.readOnly = Boolean(field.placeholder);
    field.value = field.readOnly ? "" : textOf(words);
  }

  function commit() {
    const typed = oneLine(field.value);
    if (words.length && typed && typed !== textOf(words)) desk.edit({ action: "retype", ...stretchOf(words), typed });
    words = [];
  }

  desk.addEventListener("change", show);
  field.addEventListener("change", commit);
  field.addEventListener("blur", show);
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Escape") words = [];
    if (key === "Enter" && !isComposing) backToTranscript();
  });
  byId("transcript").addEventListener("dblclick", ({ target }) => {
    if (!target.dataset.word) return;
    field.focus();
    field.select();
  });
}

function connectMissed(desk) {
  const field = byId("missed");
  byId("insert").addEventListener("submit", (submit) => {
    submit.preventDefault();
    const beside = desk.word ? desk.words : desk.view.words.slice(-1);
    const typed = oneLine(field.value);
    // Enter submits by the first button, whichever key opened the field.
    const side = (document.activeElement === field ? field.dataset.side : submit.submitter.value) ?? "after";
    field.value = "";
    backToTranscript();
    if (!typed) return;
    const word = desk.link.send({ action: "retype", ...stretchOf(beside), typed, side });
    desk.refresh({ first: word, last: word, event: null });
  });
  field.addEventListener("blur", () => delete field.dataset.side);
}

export function connectRetyping(desk) {
  connectText(desk);
  connectMissed(desk);
}
