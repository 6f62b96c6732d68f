// Draws the transcript. Only the lines that have changed are built again.

import { isInView, reveal } from "../results/scrolling.js";
import { byStart, clock, lastStartedBy } from "../results/time.js";
import { overlapsAny } from "./spans.js";
import { describe } from "./view.js";

const ROLE_NAMES = { other: "Other speaker", out: "Left out" };
const NO_WORDS = "There are no words. Type any that you hear under “Missed words”.";
// A long transcript is laid out only where it is seen. The browser checks each block at each frame.
const BLOCK_UTTERANCES = 20;
const FEW_BLOCKS = 5;

function make(tag, className, text = "", data = {}) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.textContent = text;
  Object.assign(element.dataset, data);
  return element;
}

/** Give a parent just these children, without touching those that are already in place. */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** The time of a line that there is to hear. */
function spanOf({ words, role }) {
  const timed = words.filter(({ start }) => role === "patient" && start !== undefined);
  return timed.length ? { start: timed[0].start, end: timed.at(-1).end } : undefined;
}

export class Lines {
  #root;
  #starts;
  #doubtful;
  #unheard = [];
  #drawn = new Map();
  #blocks = new Map();
  #elements = new Map();
  #selected = [];
  #timed = [];
  #playing;

  constructor(root, { lineStarts, doubtful }) {
    this.#root = root;
    this.#starts = lineStarts;
    this.#doubtful = doubtful;
  }

  draw(view) {
    const lines = this.#linesOf(view);
    const drawn = new Map();
    for (const line of lines) {
      const [{ id }] = line.words;
      const kept = this.#drawn.get(id);
      drawn.set(id, kept?.key === line.key ? kept : { key: line.key, element: this.#build(line), span: spanOf(line) });
    }
    const blocks = Map.groupBy(lines, ({ utterance }) => Math.floor(utterance / BLOCK_UTTERANCES));
    for (const [number, members] of blocks) {
      if (!this.#blocks.has(number)) this.#blocks.set(number, make("div", "lines"));
      arrange(this.#blocks.get(number), members.map(({ words }) => drawn.get(words[0].id).element));
    }
    const shown = [...blocks.keys()].map((number) => this.#blocks.get(number));
    arrange(this.#root, shown.length ? shown : [make("p", "empty", NO_WORDS)]);
    this.#root.classList.toggle("in-blocks", blocks.size > FEW_BLOCKS);
    this.#drawn = drawn;
    this.#timed = byStart(view.words.filter(({ start }) => start !== undefined));
    this.showUnheard(this.#unheard);
    // A line that was built again no longer shows which of its words is being said.
    if (this.#playing && !this.#playing.isConnected) {
      this.#playing = this.#elements.get(this.#playing.dataset.word);
      this.#playing.classList.add("playing");
    }
  }

  showUnheard(gaps) {
    this.#unheard = gaps;
    for (const line of this.#drawn.values()) {
      const isUnheard = Boolean(line.span) && overlapsAny(gaps, line.span);
      if (isUnheard !== line.isUnheard) line.element.classList.toggle("unheard", (line.isUnheard = isUnheard));
    }
  }

  /** Draw the eye to an event's letter. */
  flash(id) {
    this.#elements.get(id).classList.add("fresh");
  }

  select(words, event) {
    for (const element of this.#selected) element.classList.remove("selected");
    this.#selected = [...words, ...(event ? [event] : [])].map(({ id }) => this.#elements.get(id));
    for (const element of this.#selected) element.classList.add("selected");
  }

  reveal(id) {
    if (id) reveal(this.#elements.get(id));
  }

  wordAt(ms) {
    return this.#timed[lastStartedBy(this.#timed, ms)];
  }

  /** Mark the word that is said at `ms`, and keep it in sight if the last one was. */
  follow(ms) {
    const word = this.wordAt(ms);
    const element = word && this.#elements.get(word.id);
    if (element === this.#playing) return;
    if (element && this.#playing && isInView(this.#playing)) reveal(element);
    this.#playing?.classList.remove("playing");
    element?.classList.add("playing");
    this.#playing = element;
  }

  #linesOf(view) {
    const [highlights, letters] = [new Map(), Map.groupBy(view.events, ({ words }) => words.at(-1))];
    // Where events share a word, a stutter's highlight wins, and then the narrower one's.
    const rank = ({ group, words }) => (group === "stutter-like") + 1 / (1 + words.length);
    const counted = view.events.filter(({ isCounted }) => isCounted);
    for (const event of counted.sort((one, other) => rank(one) - rank(other))) {
      for (const id of event.words) highlights.set(id, event);
    }
    const lines = [];
    for (const word of view.words) {
      const role = view.roleOf(word);
      let line = lines.at(-1);
      if (line?.utterance !== word.utterance || line.role !== role) {
        line = { utterance: word.utterance, role, words: [], key: role, highlights, letters };
        lines.push(line);
      }
      line.words.push(word);
      line.key += ` ${word.id}:${word.text}`;
      const highlight = highlights.get(word.id);
      if (highlight) line.key += `\n${highlight.id}${highlight.kind}${highlight.group}`;
      for (const event of letters.get(word.id) ?? []) line.key += `\n${event.id}${event.label}${describe(event)}`;
    }
    return lines;
  }

  #build({ utterance, role, words, highlights, letters }) {
    const line = make("p", role === "patient" ? "line" : `line other ${role}`);
    const start = words.find((word) => word.start !== undefined)?.start ?? this.#starts[utterance];
    if (start !== undefined) line.append(make("span", "when", clock(start), { from: start }));
    const text = line.appendChild(make("span", "words"));
    if (ROLE_NAMES[role]) text.append(make("span", "tag", ROLE_NAMES[role]));
    let [parent, open] = [text, undefined];
    for (const word of words) {
      const highlight = highlights.get(word.id);
      if (highlight !== open) parent = text;
      parent.append(" ");
      if (highlight && highlight !== open) {
        parent = text.appendChild(make("mark", "highlight", "", { kind: highlight.kind, class: highlight.group }));
      }
      open = highlight;
      parent.append(this.#word(word, role));
      for (const event of letters.get(word.id) ?? []) parent.append(this.#letter(event));
    }
    return line;
  }

  #word(word, role) {
    const isDoubtful = role === "patient" && this.#doubtful[word.id] === word.text;
    const element = make("span", isDoubtful ? "doubtful" : "", word.text, { word: word.id });
    if (isDoubtful) element.title = "This word may be misheard";
    return this.#remember(word, element);
  }

  #letter(event) {
    const { id, kind, group, verdict } = event;
    const letter = make("span", "letter", event.label, { event: id, kind, class: group, verdict });
    letter.setAttribute("role", "img");
    letter.title = letter.ariaLabel = describe(event);
    return this.#remember(event, letter);
  }

  #remember({ id }, element) {
    this.#elements.set(id, element);
    return element;
  }
}
