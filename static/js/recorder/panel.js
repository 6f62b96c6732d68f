// A card whose parts show by state, with one line of status and one for a problem.

import { canRecord, openMicrophone } from "./microphone.js";

const UNAVAILABLE =
  "This browser cannot record here. Use Safari, Chrome or Firefox, at an https address.";
const REFUSALS = {
  NotAllowedError:
    "The microphone is blocked. Allow it in the settings beside the web address, then try again.",
  NotFoundError: "No microphone was found. Plug one in or use a phone, then try again.",
};
const IN_USE = "The microphone is busy. End any call or other recording, then try again.";

// Longer than the slowest double tap that a phone or a mouse counts as one by default.
const DOUBLE_TAP_MS = 600;

export const TICK_MS = 100;
export const SILENT = "We cannot hear anything. Check that the microphone is not muted or covered.";

export class Panel {
  #root;
  #hadFocus = false;
  state = "";

  constructor(root, actions) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => {
      if (!target.dataset.do || target.getAttribute("aria-disabled") === "true") return;
      this.#rest();
      actions[target.dataset.do]();
    });
    this.#rest();
  }

  // A press puts another button in its place, which the second half of a double tap would hit.
  // They are not `disabled`, since that would lose the focus.
  #rest() {
    const mark = (isResting) => {
      for (const button of this.#root.querySelectorAll("[data-do]")) {
        button.setAttribute("aria-disabled", isResting);
      }
    };
    mark(true);
    setTimeout(mark, DOUBLE_TAP_MS, false);
  }

  show(state, status = "") {
    this.#hadFocus ||= this.#root.contains(document.activeElement);
    this.state = this.#root.dataset.state = state;
    for (const part of document.querySelectorAll("[data-when], [data-capture-when]")) {
      part.hidden = !(part.dataset.when ?? part.dataset.captureWhen).split(" ").includes(state);
    }
    this.tell(status);
    // The button that was pressed has gone. While there is none, the focus is owed to the next.
    const control = this.#root.querySelector(":is(audio, .button):not([hidden])");
    if (this.#hadFocus && control) {
      control.focus({ preventScroll: state === "recording" });
      this.#hadFocus = false;
    }
  }

  tell(status) {
    const line = this.#root.querySelector(".status");
    if (line.textContent !== status) line.textContent = status;
  }

  warn(problem) {
    const line = this.#root.querySelector(".problem");
    if (line.textContent !== problem) line.textContent = problem;
    line.hidden = !problem;
  }

  // The microphone, or nothing once the reason has been shown.
  async microphone() {
    if (!canRecord) return this.warn(UNAVAILABLE);
    this.warn("");
    this.show("opening", "Waiting for the microphone");
    try {
      return await openMicrophone();
    } catch (error) {
      this.show("idle");
      return this.warn(REFUSALS[error.name] ?? IN_USE);
    }
  }
}
