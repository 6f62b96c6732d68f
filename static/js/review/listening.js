// Playing straight through, and the keys that answer what was just heard. Nothing is selected
// meanwhile. The server works out which word a press meant.

import { terms } from "../terms.js";
import { clock } from "../results/time.js";

const BACK_MS = 5000;
// So that the first unheard word is not the first thing heard.
const RUN_UP_MS = 1000;
// Another's turn is passed over only from its start, so that one who seeks into it can hear it.
const TURN_START_MS = 1000;
// The key's length is shown once it is plainly held.
const HELD_MS = 500;

const byId = (id) => document.getElementById(id);

export class Listening {
  #desk;
  #player;
  #heard;
  #lines;
  #held;
  /** The latest press, until the server's answer to it has been shown. */
  #waiting;
  #placed;
  #view;

  constructor(desk, player, heard, lines) {
    [this.#desk, this.#player, this.#heard, this.#lines] = [desk, player, heard, lines];
    player.addEventListener("move", () => this.#follow());
    player.addEventListener("listen", () => {
      desk.deselect();
      this.#reveal();
    });
    player.addEventListener("pause", () => this.#stopped());
    desk.addEventListener("change", () => {
      if (desk.word && player.isListening) player.pause();
      this.#showPlaced();
    });
    desk.link.addEventListener("news", () => this.#showRefusal());
    desk.link.addEventListener("state", () => this.#showTrouble());
    window.addEventListener("blur", () => this.release());
    this.#connectButton(byId("mark"));
    if (heard.gaps.length && heard.wasBegun) {
      player.seek(heard.gaps[0].start - RUN_UP_MS);
      this.#say("Press Play to go on from the first part that you have not heard.");
    }
  }

  /** The mark key goes down. With a selection and no sound, it is that which is marked. */
  hold() {
    if (this.#desk.word && !this.#player.isPlaying) this.#desk.markSelection();
    else this.#held ??= this.#now();
  }

  release() {
    if (this.#held) this.#send({ action: "mark", ...this.#held, up_ms: this.#player.position });
    this.#held = undefined;
  }

  markAs(kind) {
    this.#send({ action: "mark", ...this.#now(), kind });
  }

  reject() {
    this.#send({ action: "reject", ...this.#now() });
  }

  back() {
    this.#player.playFrom(this.#player.position - BACK_MS);
  }

  toUnheard() {
    const { gaps } = this.#heard;
    const gap = gaps.find(({ start }) => start > this.#player.position + RUN_UP_MS) ?? gaps[0];
    if (gap) this.#player.playFrom(gap.start - RUN_UP_MS);
  }

  /** Select the mark that the last press made or rejected. */
  openPlaced() {
    this.#desk.visit(this.#desk.view.eventsById.get(this.#placed));
  }

  sayRetraced(action) {
    this.#say(action === "undo" ? "Undone." : "Done again.");
  }

  #now() {
    return { down_ms: this.#player.position, speed: this.#player.speed, sees_marks: true };
  }

  #send(press) {
    if (!this.#player.played.length) return this.#say("Press Play first. The keys answer what you have just heard.");
    this.#say(press.action === "mark" ? "Marking…" : "Rejecting…");
    this.#waiting = { ...press, id: this.#desk.link.send(press) };
    this.#desk.deselect();
  }

  #connectButton(button) {
    button.addEventListener("pointerdown", (down) => {
      if (down.button) return;
      button.setPointerCapture(down.pointerId);
      this.hold();
    });
    button.addEventListener("lostpointercapture", () => {
      this.release();
      byId("transcript").focus({ preventScroll: true });
    });
    button.addEventListener("contextmenu", (menu) => menu.preventDefault());
    // Enter, Space or a screen reader, which cannot hold it.
    button.addEventListener("click", ({ pointerType }) => pointerType || this.markAs());
  }

  #follow() {
    const { position, isListening, speed } = this.#player;
    const heldMs = this.#held && position - this.#held.down_ms;
    if (heldMs >= HELD_MS * speed) this.#say(`Holding, ${(heldMs / 1000).toFixed(1)} s`, { isQuiet: true });
    if (!isListening || this.#held) return;
    const turn = this.#heard.passedOver.find(({ start, end }) => start <= position && position < end - 1);
    if (turn && position < turn.start + TURN_START_MS * speed) this.#player.seek(turn.end);
  }

  #reveal() {
    this.#lines.reveal(this.#lines.wordAt(this.#player.position)?.id);
  }

  #stopped() {
    if (!this.#player.hasEnded || this.#waiting) return;
    this.#say(this.#heard.gaps.length ? "That was the end, but some of it is still to hear." : "You have heard it all.");
  }

  #showPlaced() {
    const { view, link } = this.#desk;
    if (view === this.#view) return;
    this.#view = view;
    const edits = this.#waiting ? link.log.filter(({ id }) => id.startsWith(this.#waiting.id)) : [];
    if (!edits.length) return;
    const done = this.#waiting.action === "mark" ? "Marked" : "Rejected";
    this.#waiting = undefined;
    const event = edits.map((edit) => view.eventsById.get(edit.event ?? edit.id)).find(Boolean);
    if (!event) return this.#say(`That is in a voice that is not being counted. Confirm who the ${terms.patient} is.`);
    const length = edits.some((edit) => "end_ms" in edit) ? `, ${((event.end - event.start) / 1000).toFixed(1)} s` : "";
    this.#say(`${done} “${view.word(event.word).text}”: ${event.name.toLowerCase()}${length}`, { placed: event.id });
    this.#lines.flash(event.id);
  }

  #showRefusal() {
    const reason = this.#desk.link.news.refused[this.#waiting?.id];
    if (!reason) return;
    this.#waiting = undefined;
    this.#say(reason);
  }

  #showTrouble() {
    if (!this.#waiting || !this.#desk.link.trouble) return;
    this.#say(`The key at ${clock(this.#waiting.down_ms)} is kept, and takes effect when the server answers.`);
  }

  /** A running length is not read aloud, since a screen reader would talk over the sound. */
  #say(text, { placed, isQuiet = false } = {}) {
    const outcome = byId("outcome");
    outcome.ariaLive = isQuiet ? "off" : "polite";
    if (outcome.textContent !== text) outcome.textContent = text;
    this.#placed = placed;
    byId("placed").hidden = !placed;
  }
}
