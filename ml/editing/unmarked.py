"""A draft's words with no sign of what was found in them, from which a blind rating starts."""

from collections.abc import Sequence
from dataclasses import replace

from ml.counting.message import REPETITIONS
from ml.counting.voices import GUESSES, in_turns
from ml.text.lexicon import FILLERS
from ml.types import Analysis, Event, Label, Span


def plain_words(draft: Analysis) -> list[int]:
    """The indexes of the words to show: each once, however many attempts it took."""
    attempts = {
        at for event in (*draft.events, *draft.suggestions) for at in _attempts(draft, event)
    }
    return [
        at
        for at, word in enumerate(draft.words)
        if not (at in attempts or word.is_fragment or word.inferred)
    ]


def unmarked(draft: Analysis, shown: Sequence[int]) -> Analysis:
    """Only these words. Each takes in the time of its attempts, so that playing it plays them."""
    words, after = [], 0
    for at in shown:
        word = draft.words[at]
        attempts = [each.span for each in draft.words[after:at] if each.voice == word.voice]
        is_same_line = at > 0 and draft.words[at - 1].utterance == word.utterance
        if word.span and is_same_line and word.text.lower() not in FILLERS:
            word = replace(word, span=Span.covering([*attempts, word.span]))
        # The recogniser doubts a word most where it was stuttered.
        words.append(replace(word, label=Label.NONE, confidence=None))
        after = at + 1
    return in_turns(
        Analysis(
            tuple(words),
            duration_ms=draft.duration_ms,
            utterance_spans=draft.utterance_spans,
            warnings=tuple(each for each in draft.warnings if each.code in GUESSES),
        )
    )


def ids_in_draft(ids: Sequence[str], shown: Sequence[int]) -> list[str]:
    """The unmarked words are numbered afresh, since a gap would show where an attempt was."""
    own = {f"w{number}": f"w{at}" for number, at in enumerate(shown)}
    return [own.get(id_, id_) for id_ in ids]


def _attempts(draft: Analysis, event: Event) -> Sequence[int]:
    if event.kind not in REPETITIONS:
        return ()
    if event.word is None:
        # Speech broke off, so the last attempt stands for the word.
        return event.extra[:-1]
    # An echo of another voice is suggested as a repetition, and is nobody's second attempt.
    return [at for at in event.extra if draft.words[at].voice == draft.words[event.word].voice]
