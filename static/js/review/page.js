// Joins the review desk's parts. A typed transcript has no player and no scope.

import { Player } from "../results/player.js";
import { loadOutline } from "../results/waveform.js";
import { commandsFor, keysFor } from "./commands.js";
import { Desk } from "./desk.js";
import { backToTranscript, connectFields, show, subjectOf } from "./inspector.js";
import { connectKeys } from "./keys.js";
import { Lines } from "./lines.js";
import { Link } from "./link.js";
import "./moments.js";
import { connectSaving } from "./saving.js";
import { Scope } from "./scope.js";
import { isUndecided } from "./view.js";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("desk-data").textContent);
const desk = new Desk(data, new Link(byId("desk").dataset.exchange, data.user, data.news));
const lines = new Lines(byId("transcript"), data.draft.lineStarts);
const player = byId("player") && new Player(byId("player"));
const outline = player && loadOutline(byId("player"));
const stage = { player, scope: undefined, replay };
let [drawn, revealed] = [];

function replay() {
  const { event, word, view, selection } = desk;
  const span = event ? view.edgesOf(event) : word && view.spanNear(selection.first, selection.last);
  if (span) player?.playAround(span);
}

function draw() {
  if (drawn !== desk.view) lines.draw((drawn = desk.view));
  lines.select(desk.words, desk.event);
  show(desk, player);
  const announcement = subjectOf(desk).join(" ");
  if (byId("announcer").textContent !== announcement) byId("announcer").textContent = announcement;
  // A colleague's edit changes the view and not the selection, and must not scroll the page.
  if (revealed !== desk.selection.last) lines.reveal((revealed = desk.selection.last));
}

function pickTime(ms) {
  const word = lines.wordAt(ms);
  if (word) desk.selectWord(word.id);
  player.playFrom(ms);
  backToTranscript();
}

desk.addEventListener("change", draw);
desk.addEventListener("visit", replay);
connectSaving(desk);
connectFields(desk, player);
connectKeys(keysFor(desk, stage));

const commands = commandsFor(desk, data.draft.voices, stage);
byId("desk").addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-do]");
  if (!button) return;
  commands[button.dataset.do](button.dataset.value);
  // After a mouse or a finger, Space must play the sound and not press the button again.
  if (detail) backToTranscript();
});

byId("transcript").addEventListener("click", ({ target, shiftKey }) => {
  const { event, word } = target.dataset;
  if (event) return desk.visit(desk.view.eventsById.get(event));
  if (!word) return;
  desk.selectWord(word, { extend: shiftKey });
  replay();
  stage.scope?.centre();
});

desk.refresh();
const first = desk.queue.find(isUndecided);
if (byId("who")) byId("who").open = !desk.view.transcript.isConfirmed;
if (first && !byId("who")?.open) desk.select({ first: first.word, last: first.word, event: first.id });
backToTranscript();

if (player) {
  player.addEventListener("move", () => lines.follow(player.position));
  byId("seek").addEventListener("input", () => lines.reveal(lines.wordAt(player.position)?.id));
  outline
    .then((peaks) => (stage.scope = new Scope(desk, player, peaks, { onPick: pickTime })))
    .catch(() => (byId("player-problem").hidden = false));
}
