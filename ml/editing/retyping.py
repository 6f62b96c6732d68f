"""Typed text, read as a typed transcript is, and made into steps on the words that it replaces.

A word that is still there, or only spelled otherwise, keeps its id, and so its time and events.
"""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from ml.editing.change import Change
from ml.editing.edits import MAX_TYPED_CHARACTERS, Action, Edit
from ml.formats.chat import is_chat
from ml.formats.plain import Typed, read_words
from ml.tagging import Tagger
from ml.tagging.transcripts import tagged
from ml.text.typography import plain_typography
from ml.types import Event, InputError, Word

# What a pair of words is worth when they are lined up, besides their likeness from 0 to 1.
_BOTH_WHOLE_OR_BOTH_FRAGMENTS = 0.3
_ANY_PAIR = 0.01


def retype(change: Change, edit: Edit, tagger: Tagger) -> None:
    typed = _read(edit["typed"])
    lines = change.lines_before
    said = [word for line in lines for word in line]
    start, end = _bounds(change, edit, said)
    old = said[start:end]
    # Words beside a stretch are in the line of the word that they are beside.
    near = old or said[max(0, start - (edit.get("side") == "after")) :][:1]
    own = set(near)
    around = [word for line in lines if not own.isdisjoint(line) for word in line]
    _check_one_speaker(change, around)
    opening = start - said.index(around[0]) if around else 0
    texts, marked = _in_context(typed, around[:opening], around[opening + len(old) :], tagger)

    ids = _rewrite(change, old, texts, edit, near[0][0] if near else None)
    change.pauses.update(ids[at] for at in typed.pauses if at >= 0)
    for event in marked:
        _mark(change, ids[event.word or 0], event)


def _read(text: str) -> Typed:
    text = plain_typography(text)
    if is_chat(text):
        raise InputError("CHAT’s marks cannot be used here. Type the words as they were said.")
    typed = read_words(text)
    if not typed.words:
        raise InputError("There is no word in what you typed. To remove words, delete them.")
    # The lines stay as they are, so a full stop is only a pause.
    for at, word in enumerate(typed.words[1:]):
        if word.utterance != typed.words[at].utterance:
            typed.pauses.add(at)
    return typed


def _bounds(change: Change, edit: Edit, said: Sequence[tuple[str, str]]) -> tuple[int, int]:
    """Where the typed words go among those that are shown."""
    if edit["first"] is None or edit["last"] is None:
        return 0, 0
    stretch = set(change.before.stretch(edit["first"], edit["last"]))
    places = [at for at, (id_, _) in enumerate(said) if id_ in stretch]
    if not places:
        raise InputError("Those words have been deleted, so what you typed was not kept.")
    start, end = places[0], places[-1] + 1
    if "side" in edit:
        return (start, start) if edit["side"] == "before" else (end, end)
    if end - start > MAX_TYPED_CHARACTERS // 2:
        raise InputError("That stretch is too long to retype at once.")
    return start, end


def _check_one_speaker(change: Change, words: Sequence[tuple[str, str]]) -> None:
    transcript = change.before
    voices = {transcript.voices[id_] for id_, _ in words}
    is_out = {id_ in transcript.left_out for id_, _ in words}
    if len(is_out) > 1 or (len(voices) > 1 and not voices <= transcript.patient_voices):
        raise InputError("Retype one speaker’s words at a time.")


def _in_context(
    typed: Typed, earlier: list[tuple[str, str]], later: list[tuple[str, str]], tagger: Tagger
) -> tuple[list[str], list[Event]]:
    """The tokens as a draft spells them, and the events that only their typed spelling shows."""
    texts = [*(text for _, text in earlier), *(word.text for word in typed.words)]
    own = range(len(earlier), len(texts))
    words = [Word(text) for text in (*texts, *(text for _, text in later))]
    line = tagged(Typed(words, {own[at] for at in typed.pauses if at >= 0}), tagger)
    stretched = [
        replace(event, word=own.index(event.word))
        for event in line.events
        if not event.extra and event.word is not None and event.word in own
    ]
    return [line.words[at].text for at in own], [*typed.events, *stretched]


def _rewrite(
    change: Change, old: list[tuple[str, str]], texts: list[str], edit: Edit, beside: str | None
) -> list[str]:
    """Returns the id of each typed word."""
    kept = _lined_up([text for _, text in old], texts)
    ids: list[str] = []
    for at, text in enumerate(texts):
        if at in kept:
            id_, was = old[kept[at]]
            if text != was:
                change.take(Action.CHANGE_WORD, word=id_, text=text)
        else:
            # An attempt belongs to the word after it, which may be on the next line.
            following = next((old[place][0] for new, place in kept.items() if new > at), None)
            word = following or (ids[-1] if ids else beside)
            before = bool(following) or (not ids and edit.get("side") != "after")
            # The page shows missed words under the edit's own id until they have been read.
            id_ = change.new_id() if old or at + 1 < len(texts) else change.edit_id
            change.take(Action.INSERT_WORD, id=id_, word=word, before=before, text=text)
        ids.append(id_)
    whole = [place for new, place in kept.items() if not texts[new].endswith("-")]
    for at, (id_, _) in enumerate(old):
        if id_ not in ids:
            change.take(Action.DELETE_WORDS, first=id_, last=id_)
            if whole:
                change.heirs[id_] = old[next((each for each in whole if each > at), whole[-1])][0]
    return ids


def _lined_up(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For new words in order, the old one that each stands for. Of like copies, the last."""

    def worth(one: str, other: str) -> float:
        if one.endswith("-") != other.endswith("-"):
            return _ANY_PAIR
        likeness = Indel.normalized_similarity(one.lower(), other.lower())
        return _BOTH_WHOLE_OR_BOTH_FRAGMENTS + likeness**2

    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i, one in enumerate(old):
        for j, other in enumerate(new):
            best[i + 1][j + 1] = max(best[i][j] + worth(one, other), best[i][j + 1], best[i + 1][j])
    pairs, i, j = {}, len(old), len(new)
    while i and j:
        if best[i][j] == best[i - 1][j - 1] + worth(old[i - 1], new[j - 1]):
            i, j = i - 1, j - 1
            pairs[j] = i
        elif best[i][j] == best[i - 1][j]:
            i -= 1
        else:
            j -= 1
    return dict(sorted(pairs.items()))


def _mark(change: Change, word: str, event: Event) -> None:
    """Add what the writer marked outright, or accept it where it is there already."""
    marks = change.after.marks.items()
    alike = (
        id_
        for id_, mark in marks
        if mark.first == word and mark.kind is event.kind
        if mark.drafted is None or mark.drafted.word is not None
    )
    if not (id_ := max(alike, key=lambda each: change.after.marks[each].is_counted, default="")):
        id_ = change.new_id()
        change.take(Action.ADD_EVENT, id=id_, first=word, last=word, kind=event.kind)
    change.take(Action.CHANGE_EVENT, event=id_, verdict="accepted", syllable=event.syllable)
