// Plays the log over the draft, as ml/editing/transcript.py does, so that an edit shows at once and
// offline. It only sets fields. Classes, productions and every figure come from the server.

export function baseOf(draft) {
  const words = draft.words.map(([text, utterance, voice, syllables, start, end], index) => (
    { id: `w${index}`, text, utterance, voice, syllables, start, end }
  ));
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

  constructor(base, log) {
    this.patient = base.patient;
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

  #play({ id, action, by, ...edit }, isUndone) {
    // An unsent edit can outlive what it refers to, if the server refused that.
    const words = [edit.word, edit.first, edit.last].filter(Boolean);
    if (!words.every((word) => this.words.has(word))) return;
    if (edit.event && !this.marks.has(edit.event)) return;

    if (action === "insert_word") this.#insert(id, edit, isUndone);
    else if (action === "add_event") this.#add(id, edit, isUndone);
    else if (isUndone) return;
    else if (action === "change_event") this.#change(edit);
    else if (action === "change_word") this.#set([edit.word], edit.text ? { text: edit.text } : {});
    else if (action === "delete_words") this.#set(this.stretch(edit.first, edit.last), { isDeleted: true });
    else if (action === "assign") {
      const fields = edit.voice === null ? { isOut: true } : { isOut: false, voice: edit.voice };
      this.#set(this.stretch(edit.first, edit.last), fields);
    } else if (action === "choose_patient") [this.patient, this.isConfirmed] = [edit.voice, true];
  }

  #set(ids, fields) {
    for (const id of ids) this.words.set(id, { ...this.words.get(id), ...fields });
  }

  #insert(id, { word, before, text }, isDeleted) {
    const { utterance = 0, voice = this.patient, isOut } = this.words.get(word) ?? {};
    this.order.splice(word ? this.order.indexOf(word) + !before : 0, 0, id);
    this.words.set(id, { id, text, utterance, voice, isOut, isDeleted });
  }

  #add(id, { first, last, kind }, isUndone) {
    this.marks.set(id, {
      id, kind, isUndone, first: this.stretch(first, last)[0], verdict: isUndone ? "rejected" : "accepted",
      units: 1, syllable: 0, behaviours: [], times: [], confidence: null, changes: {},
    });
  }

  #change({ event, verdict, ...changes }) {
    const mark = this.marks.get(event);
    this.marks.set(event, { ...mark, verdict: verdict ?? mark.verdict, changes: { ...mark.changes, ...changes } });
  }
}
