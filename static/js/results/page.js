// Joins the transcript, the counts, the player and the waveforms. A transcript has no player.

import { forgetNotes } from "../review/unsigned_notes.js";
import { Player } from "./player.js";
import { spanOf } from "./time.js";
import { Transcript } from "./transcript.js";
import { loadOutline, Waveform } from "./waveform.js";

// At this scale a repeated sound is several bars wide.
const CLOSE_UP_MS_PER_PX = 15;

const byId = (id) => document.getElementById(id);
const transcript = new Transcript(byId("transcript"));
const player = byId("player") && new Player(byId("player"));
let current;

if (byId("signature")) forgetNotes(byId("signature"));

function visit(element, span, announcement) {
  transcript.choose(element);
  byId("announcer").textContent = announcement;
  if (Number.isFinite(span.start)) player?.playAround(span);
}

function visitEvent(event, among = transcript.events) {
  current = event;
  visit(event.element, event, `${event.name}: ${among.indexOf(event) + 1} of ${among.length}`);
}

/** Go to the neighbour of the current event, or else to the nearest one in that direction. */
function step(events, direction, from = 0) {
  if (!events.length) return;
  let index = events.indexOf(current) + direction;
  if (!events.includes(current)) {
    const ahead = events.findIndex(({ start }) => !(start < from));
    index = Math.max(ahead, 0) - (direction < 0 ? 1 : 0);
  }
  visitEvent(events.at(index % events.length), events);
}

function playFrom(ms) {
  current = undefined;
  player.playFrom(ms);
}

for (const button of document.querySelectorAll("[data-step-kind]")) {
  const { stepKind, stepClass } = button.dataset;
  const events = transcript.events.filter((e) => e.kind === stepKind && e.group === stepClass);
  button.addEventListener("click", () => step(events, 1));
}

for (const button of document.querySelectorAll("[data-show-word]")) {
  button.addEventListener("click", () =>
    visit(transcript.word(button.dataset.showWord), spanOf(button), button.textContent),
  );
}

function connectPlayer() {
  byId("next").addEventListener("click", () => step(transcript.events, 1, player.position));
  byId("previous").addEventListener("click", () => step(transcript.events, -1, player.position));
  byId("next").disabled = byId("previous").disabled = !transcript.events.length;
  byId("seek").addEventListener("input", () => {
    current = undefined;
    transcript.follow(player.position, { jump: true });
  });
  player.addEventListener("move", () => transcript.follow(player.position));
  byId("transcript").addEventListener("click", ({ target }) => {
    const event = transcript.eventAt(target);
    const start = target.dataset.playFrom ?? target.dataset.start;
    if (event) visitEvent(event);
    else if (start) playFrom(Number(start));
  });
}

async function connectWaveforms() {
  const outline = await loadOutline(byId("player"));
  new Waveform(byId("whole"), outline, transcript.events).draw({ start: 0, end: player.duration });

  const canvas = byId("close-up");
  const closeUp = new Waveform(canvas, outline, transcript.events, { lettered: true });
  let start = 0;
  function drawCloseUp() {
    const { position, duration } = player;
    const length = Math.min(canvas.clientWidth * CLOSE_UP_MS_PER_PX, duration);
    // It turns like a page: a picture that slides is harder to read and to click on.
    if (position < start || position > start + 0.9 * length) start = position - 0.1 * length;
    start = Math.max(0, Math.min(start, duration - length));
    closeUp.draw({ start, end: start + length }, position);
  }
  drawCloseUp();
  player.addEventListener("move", drawCloseUp);
  window.addEventListener("resize", drawCloseUp);
  canvas.addEventListener("click", (click) => {
    playFrom(closeUp.timeAt(click));
    transcript.follow(player.position, { jump: true });
  });
}

if (player) {
  connectPlayer();
  connectWaveforms().catch(() => (byId("player-problem").hidden = false));
}
