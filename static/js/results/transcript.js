// The words and events that the server wrote into the page.

import { isInView, reveal } from "./scrolling.js";
import { byStart, lastStartedBy, spanOf } from "./time.js";

// The mark stays on a word through a gap this short, so that it does not flicker.
const LINGER_MS = 300;

export class Transcript {
  #root;
  #words;
  #playing;
  #chosen;

  constructor(root) {
    this.#root = root;
    const timed = [...root.querySelectorAll("[data-word][data-start]")];
    this.#words = byStart(timed.map((element) => ({ element, ...spanOf(element) })));
    this.events = [...root.querySelectorAll("[data-event]")].map((element) => ({
      element,
      kind: element.dataset.kind,
      group: element.dataset.class,
      name: element.title,
      label: element.textContent,
      ...spanOf(element),
    }));
  }

  /** The event that a node belongs to: its own letter's, or that of the highlight around it. */
  eventAt(node) {
    const index = node.closest("[data-event]")?.dataset.event ?? node.closest("[data-of]")?.dataset.of;
    return this.events.find(({ element }) => element.dataset.event === index);
  }

  word(index) {
    return this.#root.querySelector(`[data-word="${index}"]`);
  }

  /** Outline an element's highlight, and bring it into view. */
  choose(element) {
    this.#chosen?.classList.remove("chosen");
    this.#chosen = element.closest(".highlight") ?? element;
    this.#chosen.classList.add("chosen");
    reveal(this.#chosen);
  }

  /** Mark the word that is said at `ms`. With `jump`, scroll to it wherever the reader is. */
  follow(ms, { jump = false } = {}) {
    const word = this.#words[lastStartedBy(this.#words, ms)];
    if (!word) return this.#playing?.classList.remove("playing");
    if (word.element !== this.#playing) {
      // A reader who has scrolled away from the playing word is left where they are.
      jump ||= Boolean(this.#playing) && isInView(this.#playing);
      this.#playing?.classList.remove("playing");
      this.#playing = word.element;
    }
    word.element.classList.toggle("playing", ms <= word.end + LINGER_MS);
    if (jump) reveal(word.element);
  }
}
