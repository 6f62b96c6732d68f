// Plays the log over the draft, as ml/editing/transcript.py does, so that an edit shows at once and
// offline. It only sets fields. Classes, productions and every figure come from the server.

const PLAIN_MARK = { units: 1, syllable: 0, behaviours: [], times: [], confidence: null, changes: {} };

export function baseOf(draft) {
  const words = draft.words.map(([text, utterance, voice, syllables, start, end], index) => (
    { id: `w${index}`, text, utterance, voice, syllables, start, end }
  ));
  // These are another task's, in a recording that was split.
  for (const id of draft.leftOut) Object.assign(words[id.slice(1)], { isOut: true, isElsewhere: true });
  return {
    patient: draft.patient,
    order: words.map(({ id }) => id),
    words: new Map(words.map((word) => [word.id, word])),
    marks: new Map(draft.events.map((event) => [event.id, { ...event, changes: {} }])),
  };
}

/** The edits that one person can undo and redo, the next of each last. */
export function stepsOf(log, user) {
  let [done, undone] = [[], []];
  const own = new Map();
  const without = (edits, id) => edits.filter((edit) => edit.id !== id);
  for (const edit of log) {
    const target = own.get(edit.edit);
    if (edit.action === "undo" && target) {
      [done, undone] = [without(done, target.id), [...without(undone, target.id), target]];
    } else if (edit.action === "redo" && target) {
      [done, undone] = [[...without(done, target.id), target], without(undone, target.id)];
    } else if (!edit.edit && edit.by === user) {
      own.set(edit.id, edit);
      done.push(edit);
      undone = [];
    }
  }
  return { done, undone };
}

export class EditedTranscript {
  isConfirmed = false;
  /** The marks that their words no longer show. */
  #gone = new Map();

  constructor(base, log) {
    this.patient = base.patient;
    this.patientVoices = new Set([base.patient]);
    this.order = [...base.order];
    this.words = new Map(base.words);
    this.marks = new Map(base.marks);
    const undone = new Set();
    for (const { action, edit } of log) {
      if (action === "undo") undone.add(edit);
      if (action === "redo") undone.delete(edit);
    }
    for (const edit of log) this.#play(edit, undone.has(edit.id));
  }

  stretch(first, last) {
    if (first === last) return [first];
    const ends = [this.order.indexOf(first), this.order.indexOf(last)];
    return this.order.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** The voice that a word is given when it is not the patient's. */
  otherVoice(word, voices) {
    const unused = Math.max(...this.patientVoices) + 1;
    return [word.voice, ...voices, unused].find((voice) => !this.patientVoices.has(voice));
  }

  #play({ id, action, by, steps, ...edit }, isUndone) {
    // An unsent edit can outlive what it refers to, if the server refused that.
    const words = [edit.word, edit.first, edit.last].filter(Boolean);
    if (!words.every((word) => this.words.has(word))) return;
    if (action === "change_event" && !this.marks.has(edit.event) && !this.#gone.has(edit.event)) return;

    if (action === "retype" && !steps && !isUndone) this.#showUnread(id, edit);
    else this.#step(id, action, edit, isUndone);
    for (const { id, action, ...step } of steps ?? []) this.#step(id, action, step, isUndone);
  }

  #step(id, action, edit, isUndone) {
    if (action === "insert_word") this.#insert(id, edit, isUndone);
    else if (action === "add_event") this.#add(id, edit, isUndone);
    else if (action === "place_event") this.#place(edit, isUndone);
    else if (isUndone) return;
    else if (action === "drop_event") this.#drop(edit.event);
    else if (action === "change_event") this.#change(edit);
    else if (action === "change_word") this.#set([edit.word], edit.text ? { text: edit.text } : {});
    else if (action === "delete_words") this.#set(this.stretch(edit.first, edit.last), { isDeleted: true });
    else if (action === "assign") {
      const fields = edit.voice === null ? { isOut: true } : { isOut: false, voice: edit.voice };
      this.#set(this.stretch(edit.first, edit.last).filter((each) => !this.words.get(each).isElsewhere), fields);
    } else if (action === "choose_patient") {
      [this.patient, this.isConfirmed] = [edit.voice, true];
      this.patientVoices = new Set([edit.voice, ...(edit.also ?? [])]);
    }
  }

  /** Only the server can read typed text. Until it has, the text stands as one word. */
  #showUnread(id, { first, last, typed, side }) {
    const stretch = first ? this.stretch(first, last) : [null];
    if (side || !first) {
      this.#insert(id, { word: stretch.at(side === "after" ? -1 : 0), before: side !== "after", text: typed }, false);
      return this.#set([id], { isUnread: true });
    }
    const shown = stretch.filter((each) => !this.words.get(each).isDeleted);
    this.#set(shown.slice(0, -1), { isDeleted: true });
    this.#set(shown.slice(-1), { text: typed, isUnread: shown.length > 1 || /[^\p{L}']/u.test(typed) });
  }

  #place({ event, first, shape, verdict }, isUndone) {
    const { kind, units, syllable, times } = shape ?? {};
    const shaped = shape ? { kind, units, syllable, times } : {};
    if (!this.marks.has(event) && !this.#gone.has(event)) {
      this.#gone.set(event, { ...PLAIN_MARK, id: event, first, verdict: "open", ...shaped });
    }
    if (isUndone) return;
    const mark = this.#gone.get(event) ?? this.marks.get(event);
    this.#gone.delete(event);
    this.marks.set(event, { ...mark, first, ...shaped, verdict: verdict ?? mark.verdict });
  }

  #drop(event) {
    if (this.marks.has(event)) this.#gone.set(event, this.marks.get(event));
    this.marks.delete(event);
  }

  #set(ids, fields) {
    for (const id of ids) this.words.set(id, { ...this.words.get(id), ...fields });
  }

  #insert(id, { word, before, text }, isDeleted) {
    const { utterance = 0, voice = this.patient, isOut, isElsewhere } = this.words.get(word) ?? {};
    this.order.splice(word ? this.order.indexOf(word) + !before : 0, 0, id);
    this.words.set(id, { id, text, utterance, voice, isOut, isElsewhere, isDeleted });
  }

  #add(id, { first, last, kind }, isUndone) {
    const verdict = isUndone ? "rejected" : "accepted";
    this.marks.set(id, { ...PLAIN_MARK, id, kind, isUndone, first: this.stretch(first, last)[0], verdict });
  }

  #change({ event, verdict, ...changes }) {
    const marks = this.#gone.has(event) ? this.#gone : this.marks;
    const mark = marks.get(event);
    marks.set(event, { ...mark, verdict: verdict ?? mark.verdict, changes: { ...mark.changes, ...changes } });
  }
}
