// The fields and buttons around the transcript, which show the selection and edit it.

import { withEdge } from "./scope.js";
import { describe, isUndecided } from "./view.js";

const byId = (id) => document.getElementById(id);
// The controls never change, and a search of a long transcript's page is slow.
const found = {};
const all = (selector) => (found[selector] ??= [...document.querySelectorAll(selector)]);

export const backToTranscript = () => byId("transcript").focus({ preventScroll: true });

export function connectFields(desk, player) {
  function commit(id, change) {
    const field = byId(id);
    // A colleague can delete the word that is being typed over, which moves the selection on.
    const subject = () => `${desk.word?.id} ${desk.event?.id}`;
    let meant;
    field?.addEventListener("focus", () => (meant = subject()));
    field?.addEventListener("change", () => meant === subject() && field.reportValidity() && change(field.value));
    field?.addEventListener("keydown", ({ key }) => key === "Enter" && field.reportValidity() && backToTranscript());
    field?.addEventListener("blur", () => show(desk, player));
  }
  commit("units", (value) => desk.changeEvent({ units: Number(value) }));
  commit("syllable", (value) => desk.changeEvent({ syllable: value - 1 }));
  for (const edge of ["start", "end"]) {
    commit(edge, (value) => {
      const edges = desk.view.edgesOf(desk.event) ?? { start: 0, end: player.duration };
      desk.changeEvent(withEdge(edges, edge, value * 1000, player.duration));
    });
  }
  commit("syllables", (value) => desk.edit({ action: "change_word", word: desk.word.id, syllables: Number(value) || null }));
  byId("behaviours").addEventListener("change", () =>
    desk.changeEvent({ behaviours: all("#behaviours input").filter(({ checked }) => checked).map(({ value }) => value) }),
  );
}

export function subjectOf({ event, words, word, view }) {
  if (event) {
    const said = event.words.map((id) => view.word(id).text).join(" ");
    const sure = isUndecided(event) && event.confidence !== null ? `, ${Math.round(100 * event.confidence)}% sure` : "";
    return [`“${said}”`, describe(event) + sure];
  }
  if (!word) return ["", ""];
  const role = { patient: "", other: "Other speaker, not counted", out: "Left out" }[view.roleOf(word)];
  return [words.length > 1 ? `${words.length} words` : `“${word.text}”`, role];
}

export function show(desk, player) {
  const { event, word, view, steps } = desk;
  const [said, detail] = subjectOf(desk);
  byId("subject").replaceChildren(
    Object.assign(document.createElement("strong"), { textContent: said }),
    Object.assign(document.createElement("span"), { textContent: detail, className: "hint" }),
  );
  byId("kinds-label").textContent = event ? "Kind" : "Add";
  const role = word && view.roleOf(word);
  const has = {
    event,
    word,
    nothing: !word,
    patientsWord: role === "patient",
    placeForWords: word || !view.words.length,
    repetition: event?.hasUnits,
    longWord: event && view.syllablesOf(view.word(event.word)) > 1,
    // Until a press is placed, the last edit is not the last thing that was done.
    canUndo: steps.done.length && !desk.link.hasUnplacedPress,
    canRedo: steps.undone.length && !desk.link.hasUnplacedPress,
  };
  const focused = document.activeElement;
  for (const control of all("[data-needs]")) control.hidden = !has[control.dataset.needs];
  if (focused.closest("[hidden]")) backToTranscript();

  const pressed = {
    kind: event?.kind,
    judge: event?.judgement,
    tension: event?.tension,
    assign: role,
    extend: desk.isExtending,
    order: desk.leastCertainFirst,
    suggestions: desk.withSuggestions,
    loop: player?.loops,
  };
  for (const button of all("[data-do][aria-pressed]")) {
    button.ariaPressed = pressed[button.dataset.do] === (button.dataset.value ?? true);
  }
  showFields(desk);
  showProgress(desk);
}

function showFields({ event, word, view }) {
  const seconds = (ms) => (ms === undefined ? undefined : ms / 1000);
  const values = {
    units: event?.hasUnits ? event.units : undefined,
    syllable: event && event.syllable + 1,
    start: seconds(event?.start),
    end: seconds(event?.end),
    syllables: word && view.syllablesOf(word),
  };
  for (const [id, value] of Object.entries(values)) {
    // A colleague's edit must not wipe what is being typed.
    if (byId(id) && byId(id) !== document.activeElement) byId(id).value = value ?? "";
  }
  byId("syllable").max = (event && view.syllablesOf(view.word(event.word))) ?? 1;
  for (const box of all("#behaviours input")) box.checked = event?.behaviours.includes(box.value);
  byId("behaviour-count").textContent = event?.behaviours.length ? `(${event.behaviours.length})` : "";
}

export function showProgress(desk) {
  const left = desk.view.events.filter((event) => desk.isUnchecked(event)).length;
  const text = left ? `${left} mark${left > 1 ? "s" : ""} to ${desk.heard ? "hear" : "check"}` : "No marks left to check";
  if (byId("progress").textContent !== text) byId("progress").textContent = text;
}
