// Joins the review desk's parts. A typed transcript has no player, and so nothing to listen to.

import { Player } from "../results/player.js";
import { loadOutline } from "../results/waveform.js";
import { commandsFor, keysFor } from "./commands.js";
import { Desk } from "./desk.js";
import { Heard } from "./heard.js";
import { backToTranscript, connectFields, show, showProgress, subjectOf } from "./inspector.js";
import { connectKeys } from "./keys.js";
import { Lines } from "./lines.js";
import { Link } from "./link.js";
import { Listening } from "./listening.js";
import "./menus.js";
import "./moments.js";
import { connectRetyping } from "./retyping.js";
import { connectSaving } from "./saving.js";
import { Scope } from "./scope.js";
import { showUnheard } from "./unheard.js";
import { connectVoices } from "./voices.js";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("desk-data").textContent);
const link = new Link(byId("desk").dataset.exchange, data.user, data.news);
const lines = new Lines(byId("transcript"), data.draft);
const player = byId("player") && new Player(byId("player"));
const outline = player && loadOutline(byId("player"));
const heard = player && new Heard(byId("desk").dataset.heard, player, link, data);
const desk = new Desk(data, link, { heard, wordAtHand: () => player && lines.wordAt(player.position) });
const stage = { player, scope: undefined, listening: undefined, replay };
let [drawn, revealed] = [];

function replay() {
  const { event, word, view, selection } = desk;
  const span = event ? view.edgesOf(event) : word && view.spanNear(selection.first, selection.last);
  if (span) player?.playAround(span);
}

function draw() {
  if (drawn !== desk.view) {
    lines.draw((drawn = desk.view));
    heard?.update();
  }
  lines.select(desk.words, desk.event);
  show(desk, player);
  const announcement = subjectOf(desk).join(" ");
  if (byId("announcer").textContent !== announcement) byId("announcer").textContent = announcement;
  // A colleague's edit changes the view and not the selection, and must not scroll the page.
  if (revealed !== desk.selection.last) lines.reveal((revealed = desk.selection.last));
}

function listenFrom(ms) {
  player.playFrom(ms);
  backToTranscript();
}

desk.addEventListener("change", draw);
desk.addEventListener("visit", replay);
connectSaving(desk);
connectFields(desk, player);
connectRetyping(desk);
connectVoices(desk);
desk.refresh();
if (player) stage.listening = new Listening(desk, player, heard, lines);
connectKeys(keysFor(desk, stage, Object.keys(data.kinds)));

const commands = commandsFor(desk, data.draft.voices, stage);
byId("main").addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-do]");
  if (button) commands[button.dataset.do](button.dataset.value);
  // After a mouse or a finger, Space must play the sound and not press the button again.
  if (detail && (button || target.closest("#play"))) backToTranscript();
});

byId("transcript").addEventListener("click", ({ target, shiftKey }) => {
  const { event, word, from } = target.dataset;
  if (event) return desk.visit(desk.view.eventsById.get(event));
  if (from && player) return listenFrom(Number(from));
  if (!word) return;
  desk.selectWord(word, { extend: shiftKey });
  replay();
  stage.scope?.centre();
});

if (byId("who")) byId("who").open = !desk.view.transcript.isConfirmed || location.hash === "#who";
if (!player && !byId("who")?.open) desk.stepTo(desk.queue.find((event) => desk.isUnchecked(event)));
backToTranscript();

if (player) {
  const showHeard = () => {
    showUnheard(heard, player, lines);
    showProgress(desk);
  };
  heard.addEventListener("change", showHeard);
  showHeard();
  player.addEventListener("move", () => lines.follow(player.position));
  lines.reveal(desk.wordAtHand()?.id);
  byId("seek").addEventListener("input", () => lines.reveal(desk.wordAtHand()?.id));
  // A list that keeps the focus would take the keys that mark.
  byId("speed").addEventListener("change", () => player.isPlaying && backToTranscript());
  outline
    .then((peaks) => (stage.scope = new Scope(desk, player, peaks, { onPick: listenFrom })))
    .catch(() => (byId("player-problem").hidden = false));
}
