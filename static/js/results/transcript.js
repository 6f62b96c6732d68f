// The words and events that the server wrote into the page.

import { lastStartedBy, spanOf } from "./time.js";

// The mark stays on a word through a gap this short, so that it does not flicker.
const LINGER_MS = 300;

export class Transcript {
  #root;
  #words;
  #playing;
  #chosen;

  constructor(root) {
    this.#root = root;
    this.#words = [...root.querySelectorAll("[data-word][data-start]")].map((element) => ({
      element,
      ...spanOf(element),
    }));
    this.events = [...root.querySelectorAll("[data-event]")].map((element) => ({
      element,
      kind: element.dataset.kind,
      group: element.dataset.class,
      name: element.title,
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
    this.#reveal(this.#chosen);
  }

  /** Mark the word that is said at `ms`. With `jump`, scroll to it wherever the reader is. */
  follow(ms, { jump = false } = {}) {
    const word = this.#words[lastStartedBy(this.#words, ms)];
    if (!word) return this.#playing?.classList.remove("playing");
    if (word.element !== this.#playing) {
      // A reader who has scrolled away from the playing word is left where they are.
      jump ||= Boolean(this.#playing) && this.#isInView(this.#playing);
      this.#playing?.classList.remove("playing");
      this.#playing = word.element;
    }
    word.element.classList.toggle("playing", ms <= word.end + LINGER_MS);
    if (jump) this.#reveal(word.element);
  }

  #reveal(element) {
    if (this.#isInView(element)) return;
    // Lines take their true height only once near the view, so the first scroll can fall short.
    const scroll = () => element.scrollIntoView({ block: "center" });
    scroll();
    requestAnimationFrame(() => requestAnimationFrame(() => this.#isInView(element) || scroll()));
  }

  #isInView(element) {
    const { top, bottom } = element.getBoundingClientRect();
    const frame = this.#root.getBoundingClientRect();
    const covered = document.querySelector(".controls").getBoundingClientRect().bottom;
    return top >= Math.max(frame.top, covered, 0) && bottom <= Math.min(frame.bottom, innerHeight);
  }
}
