"""Random analyses and transcripts, including tangled ones that only an editor could make."""

from hypothesis import strategies as st

from ml.types import Analysis, Event, Judgement, Kind, Span, Speaker, Word

TOKENS = [
    "I", "i", "a", "want", "ball", "baby", "banana", "it's", "well-known", "b-ball", "um", "uh",
    "you", "know", "b-", "ba-", "w-", "xxx", "www", "25", "café", "zorble",
]  # fmt: skip
CHAT_PIECES = [
    "I", "want", "baby", "I [/] I", "I [/]", "baby [x 3]", "<I want> [/] I want", "<we go> [//]",
    "&-um", "&-you_know", "&+b", "↫b-b↫ball", "↫ba↫baby", "≠go", "s:ee", "bana:na", "ye^llow",
    "xxx", "&=laughs", "(.)", "<I [/] I ≠go> [/] I go", "<↫w↫want &-um it> [//]", "&-u:m",
]  # fmt: skip


@st.composite
def analyses(draw):
    words = []
    utterance = clock = 0
    is_timed = draw(st.booleans())
    for text in draw(st.lists(st.sampled_from(TOKENS), max_size=14)):
        utterance += draw(st.integers(0, 5)) == 5
        start = clock + draw(st.integers(0, 3000))
        clock = start + draw(st.integers(1, 900))
        words.append(
            Word(
                text,
                speaker=Speaker.OTHER if utterance == 2 else Speaker.PATIENT,
                span=Span(start, clock) if is_timed else None,
                utterance=utterance,
                syllables=draw(st.sampled_from([None, None, None, None, 1, 3])),
            )
        )
    own = [index for index, word in enumerate(words) if word.speaker is Speaker.PATIENT]
    events = draw(st.lists(_events(words, own), max_size=6)) if own else []
    unmeasured = draw(st.frozensets(st.sampled_from(Kind), max_size=2))
    return Analysis(tuple(words), tuple(events), measured_kinds=frozenset(Kind) - unmeasured)


@st.composite
def _events(draw, words, own):
    kind = draw(st.sampled_from(Kind))
    word = draw(st.sampled_from(own))
    if kind.endswith("repetition") and words[word].is_fragment:
        kind = Kind.PROLONGATION
    reach = draw(st.integers(0, 3))
    extra = []
    if kind in (Kind.INTERJECTION, Kind.REVISION):
        extra = [index for index in own if word <= index <= word + reach]
    elif kind.endswith("repetition"):
        extra = [index for index in own if word - reach <= index < word]
    return Event(
        kind,
        None if draw(st.integers(0, 9)) == 9 else word,
        units=draw(st.integers(1, 3)) if kind.endswith("repetition") else 1,
        extra=tuple(extra),
        span=words[word].span,
        syllable=draw(st.sampled_from([0, 0, 0, 1, 2])),
        judgement=draw(st.sampled_from([None, None, None, *Judgement])),
    )


def chat_texts():
    tier = st.lists(st.sampled_from(CHAT_PIECES), min_size=1, max_size=7).map(" ".join)
    return st.lists(tier, min_size=1, max_size=3).map(
        lambda tiers: "".join(f"*CHI:\t{each} .\n" for each in tiers)
    )
