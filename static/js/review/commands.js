// What each button does, by its `data-do`, and the keys that have no button.

import { backToTranscript } from "./inspector.js";
import { STEP_MS, withEdge } from "./scope.js";

const byId = (id) => document.getElementById(id);

/** `stage` has `replay`, and the player, the scope and `listening`, which a typed transcript lacks. */
export function commandsFor(desk, voices, stage) {
  const stretch = () => ({ first: desk.selection.first, last: desk.selection.last });

  function toggle(owner, setting) {
    owner[setting] = !owner[setting];
    desk.refresh();
  }

  function assign(role) {
    const { patient } = desk.view.transcript;
    const other = desk.view.transcript.otherVoice(desk.word, voices);
    desk.edit({ action: "assign", ...stretch(), voice: { patient, other, out: null }[role] });
  }

  function retrace(action) {
    desk.retrace(action, { isListening: stage.player?.isListening });
    stage.listening?.sayRetraced(action);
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
    step: (direction) => desk.stepTo(desk.neighbour(Number(direction))),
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
    undo: () => retrace("undo"),
    redo: () => retrace("redo"),
    suggestions: () => toggle(desk, "withSuggestions"),
    order() {
      toggle(desk, "leastCertainFirst");
      desk.stepTo(desk.queue.find(({ verdict }) => verdict === "open"));
    },
    listen: () => stage.player.playFrom(stage.player.position),
    back: () => stage.listening.back(),
    rejectHeard: () => stage.listening.reject(),
    toUnheard: () => stage.listening.toUnheard(),
    openPlaced: () => stage.listening.openPlaced(),
    replay: stage.replay,
    loop() {
      toggle(stage.player, "loops");
      if (stage.player.loops) stage.replay();
    },
    zoom: (factor) => stage.scope?.zoom(Number(factor)),
  };
}

export function keysFor(desk, stage, kinds) {
  const { player, listening } = stage;
  const step = (direction) => () => desk.stepTo(desk.neighbour(direction));

  function moveWord(direction, extend) {
    const { words, places } = desk.view;
    const next = desk.word ? words[places.get(desk.word.id) + direction] : desk.wordAtHand() ?? words[0];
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

  function hold() {
    listening.hold();
    return () => listening.release();
  }

  /** It stops a loop. From any other replay it plays straight on, as its button says. */
  function playOrPause() {
    if (player.isListening || (player.isPlaying && player.loops)) player.pause();
    else player.playFrom(player.hasEnded ? 0 : player.position);
  }

  function escape() {
    if (document.activeElement === byId("transcript")) desk.deselect();
    backToTranscript();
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
    J: step(1),
    ArrowDown: step(1),
    K: step(-1),
    ArrowUp: step(-1),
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
    Escape: escape,
    ...(player && { " ": playOrPause, D: slower, M: hold }),
    ...(player && Object.fromEntries(kinds.map((kind, at) => [at + 1, () => desk.word || listening.markAs(kind)]))),
  };
}
