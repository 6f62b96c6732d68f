// What each button does, by its `data-do`, and the keys that have no button.

import { backToTranscript } from "./inspector.js";
import { STEP_MS, withEdge } from "./scope.js";

const byId = (id) => document.getElementById(id);

/** `stage` has the player and the scope, neither of which a typed transcript has, and `replay`. */
export function commandsFor(desk, voices, stage) {
  const stretch = () => ({ first: desk.selection.first, last: desk.selection.last });

  function toggle(owner, setting) {
    owner[setting] = !owner[setting];
    desk.refresh();
  }

  function assign(role) {
    const { patient } = desk.view.transcript;
    const other = [desk.word.voice, ...voices, patient + 1].find((voice) => voice !== patient);
    desk.edit({ action: "assign", ...stretch(), voice: { patient, other, out: null }[role] });
  }

  function selectLine() {
    const { word, view } = desk;
    const isApart = (each) => each.utterance !== word.utterance || view.roleOf(each) !== view.roleOf(word);
    let [first, last] = [view.places.get(word.id), view.places.get(word.id)];
    while (first > 0 && !isApart(view.words[first - 1])) first--;
    while (last + 1 < view.words.length && !isApart(view.words[last + 1])) last++;
    desk.select({ first: view.words[first].id, last: view.words[last].id, event: null });
  }

  return {
    step: (direction) => desk.visit(desk.neighbour(Number(direction))),
    accept: () => desk.decide("accepted"),
    reject: () => desk.decide("rejected"),
    kind: (kind) => (desk.event ? desk.changeEvent({ kind }) : desk.addEvent(kind)),
    judge: (judgement) => desk.changeEvent({ judgement: desk.event.judgement === judgement ? null : judgement }),
    tension: () => desk.changeEvent({ tension: !desk.event.tension }),
    another: () => desk.select({ ...stretch(), event: null }),
    assign,
    line: selectLine,
    extend: () => toggle(desk, "isExtending"),
    delete: () => desk.edit({ action: "delete_words", ...stretch() }),
    undo: () => desk.retrace("undo"),
    redo: () => desk.retrace("redo"),
    suggestions: () => toggle(desk, "withSuggestions"),
    order() {
      toggle(desk, "leastCertainFirst");
      desk.visit(desk.queue.find(({ verdict }) => verdict === "open"));
    },
    replay: stage.replay,
    loop() {
      toggle(stage.player, "loops");
      if (stage.player.loops) stage.replay();
    },
    zoom: (factor) => stage.scope?.zoom(Number(factor)),
  };
}

export function keysFor(desk, stage) {
  const { player } = stage;

  function moveWord(direction, extend) {
    const { words, places } = desk.view;
    const next = words[desk.word ? places.get(desk.word.id) + direction : 0];
    if (next) desk.selectWord(next.id, { extend });
  }

  function changeUnits(change) {
    const units = desk.event?.hasUnits && desk.event.units + change;
    if (units >= 1 && units <= byId("units").max) desk.changeEvent({ units });
  }

  function nudge(edge, direction) {
    const edges = player && desk.event && desk.view.edgesOf(desk.event);
    if (edges) desk.changeEvent(withEdge(edges, edge, edges[edge] + direction * STEP_MS, player.duration));
  }

  function slower() {
    const speed = byId("speed");
    speed.value = { 1: "0.75", 0.75: "0.5" }[speed.value] ?? "1";
    speed.dispatchEvent(new Event("change"));
    stage.replay();
  }

  function enter(id, side) {
    byId(id).focus();
    byId(id).select();
    if (side) byId(id).dataset.side = side;
  }

  function open(id, first) {
    if (!byId(id)) return;
    byId(id).open = true;
    byId(id).querySelector(first).focus();
  }

  return {
    ArrowLeft: () => moveWord(-1, false),
    ArrowRight: () => moveWord(1, false),
    "Shift+ArrowLeft": () => moveWord(-1, true),
    "Shift+ArrowRight": () => moveWord(1, true),
    "-": () => changeUnits(-1),
    "+": () => changeUnits(1),
    "=": () => changeUnits(1),
    ",": () => nudge("start", -1),
    ".": () => nudge("start", 1),
    "<": () => nudge("end", -1),
    ">": () => nudge("end", 1),
    E: () => enter("text"),
    Y: () => enter("syllables"),
    I: () => enter("missed", "after"),
    "Shift+I": () => enter("missed", "before"),
    B: () => open("behaviours", "input"),
    C: () => open("who", "button"),
    "?": () => open("keys", "summary"),
    Escape: backToTranscript,
    ...(player && { " ": () => player.toggle(), D: slower }),
  };
}
