"""What a candidate is told about single words. Wrong feedback is worse than none."""

from collections.abc import Iterator, Mapping, Sequence

from ml.grading.confidence import CONFIDENT
from ml.grading.language.scale import GrammarNote
from ml.grading.types import Feedback, FeedbackKind, SpokenWord
from ml.text.lexicon import FILLERS
from ml.types import Span


def is_sure(word: SpokenWord) -> bool:
    """A typed word is taken as it stands."""
    return word.confidence is None or word.confidence >= CONFIDENT


def on_reading(
    words: Sequence[SpokenWord], text: Sequence[str], faults: Mapping[int, tuple[Span, float]]
) -> Iterator[Feedback]:
    """`faults` are by place in `text`. The text says which word was meant, so the recogniser need
    not be sure of it, but something must have been said there."""
    for place, (span, chance) in faults.items():
        overlaps = [w.span.overlap_ms(span) if w.span and not w.set_aside else 0 for w in words]
        if any(overlaps):
            yield _pronunciation(overlaps.index(max(overlaps)), text[place], span, chance)


def on_free_speech(words: Sequence[SpokenWord], faults: Mapping[int, float]) -> Iterator[Feedback]:
    """`faults` are by index in `words`."""
    for index, chance in faults.items():
        if is_sure(word := words[index]):
            yield _pronunciation(index, word.text, word.span, chance)


def on_grammar(words: Sequence[SpokenWord], notes: Sequence[GrammarNote]) -> Iterator[Feedback]:
    """`notes` are on the words that are not set aside."""
    graded = [index for index, word in enumerate(words) if not word.set_aside]
    for note in notes:
        context = (words[graded[place]] for place in note.context)
        if all(is_sure(word) or word.text in FILLERS for word in context):
            index = graded[note.word]
            span, chance = words[index].span, round(note.confidence, 3)
            yield Feedback(FeedbackKind.GRAMMAR, index, note.message, span, note.correction, chance)


def _pronunciation(index: int, meant: str, span: Span | None, chance: float) -> Feedback:
    message = f"“{meant}” was not clear. Listen to it, then practise saying it."
    return Feedback(FeedbackKind.PRONUNCIATION, index, message, span, meant, round(chance, 3))
