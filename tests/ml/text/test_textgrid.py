from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid

from ml.formats.textgrid import read_textgrid, write_textgrid
from ml.measures import measure
from ml.types import Analysis, Event, InputError, Judgement, Kind, Span, Speaker, Word


def drawn(path, said, events, form="long_textgrid", names=("words", "events")):
    """A grid as a person draws it. Word n lasts from n to n + 0.6 s."""
    grid = textgrid.Textgrid()
    words = [(n, n + 0.6, text) for n, text in enumerate(said.split())]
    for name, entries in zip(names, (words, events), strict=True):
        grid.addTier(textgrid.IntervalTier(name, entries, 0, 20))
    grid.save(str(path), form, includeBlankSpaces=True)
    return path


@pytest.mark.parametrize(
    ("said", "interval", "expected"),
    [
        ("the b- b- ball", (1, 3.6, "sound_repetition"), (3, 2, (1, 2))),
        ("the b- b- ball", (1, 2.6, "Sound Repetition"), (3, 2, (1, 2))),
        ("the b b ball", (1, 3.6, "sound_repetition x2"), (3, 2, (1, 2))),
        ("the ball", (1, 1.6, "sound_repetition 4"), (1, 4, ())),
        ("the b- b-", (1, 2.6, "sound_repetition"), (None, 2, (1, 2))),
        ("any- anymore", (0, 1.6, "Part-word repetition"), (1, 1, (0,))),
        ("I, I, I want", (0, 3.1, "WORD_REPETITION"), (2, 2, (0, 1))),
        ("I I I want", (0, 1.6, "word repetition"), (2, 2, (0, 1))),
        ("I um I want", (0, 2.6, "word_repetition"), (2, 1, (0,))),
        ("it is it is big", (0, 3.6, "phrase_repetition"), (2, 1, (0, 1))),
        ("it is it is big", (0, 1.6, "phrase_repetition"), (2, 1, (0, 1))),
        ("hot soup", (1, 1.2, "prolongation"), (1, 1, ())),
        ("the ball", (0.65, 0.95, "block"), (1, 1, ())),
        ("so yellow", (1.2, 1.4, "broken word"), (1, 1, ())),
        ("a you know ball", (1, 2.6, "interjection"), (1, 1, (1, 2))),
        ("I want I need", (0, 1.6, "revision"), (0, 1, (0, 1))),
    ],
)
def test_an_interval_drawn_over_a_stutter_finds_its_words(tmp_path, said, interval, expected):
    (event,) = read_textgrid(drawn(tmp_path / "a.TextGrid", said, [interval])).events
    assert (event.word, event.units, event.extra) == expected


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_way_that_praat_saves_gives_the_same(tmp_path, form, encoding, newline):
    events = [(0, 1.6, "Word repetition")]
    path = drawn(tmp_path / "a.TextGrid", "Zoë’s Zoë’s sil café.", events, form, ("Word", "EVENTS"))
    mark = "\ufeff" if "16" in encoding else ""
    path.write_text(mark + path.read_text("utf-8"), encoding, newline=newline)
    analysis = read_textgrid(path)
    assert [(word.text, word.label) for word in analysis.words] == [
        ("zoë's", "W"),
        ("zoë's", "W"),
        ("café", "NS"),
    ]
    assert analysis.events == (Event(Kind.WORD_REPETITION, 1, 1, (0,), Span(0, 1600)),)


@pytest.mark.parametrize(
    ("events", "names", "cause"),
    [
        ([(1, 2, "stutter")], ("words", "events"), 'at 1 s is labelled "stutter".*prolongation'),
        ([(9, 10, "block")], ("words", "events"), "at 9 s falls on none"),
        ([(0, 1, "block word=15")], ("words", "events"), "word at 15 s"),
        ([], ("words", "notes"), 'no tier named "events".*words, notes'),
        ([(0, 1, "two words")], ("events", "words"), "an interval of its own"),
    ],
)
def test_a_mistake_in_the_labels_is_named_with_its_place(tmp_path, events, names, cause):
    with pytest.raises(InputError, match=cause):
        read_textgrid(drawn(tmp_path / "a.TextGrid", "the ball", events, names=names))


@pytest.mark.parametrize("content", [b"", b"hello", b"ooBinaryFile\x08TextGrid\xff\0", b"{}", b"7"])
def test_what_is_not_a_textgrid_is_refused(tmp_path, content):
    (tmp_path / "a.TextGrid").write_bytes(content)
    with pytest.raises(InputError, match="not a TextGrid"):
        read_textgrid(tmp_path / "a.TextGrid")


ODD_VALUES = ["", '""', "-1", "nan", "inf", "1e999", "x", '"um"']


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    form=st.sampled_from(["long_textgrid", "short_textgrid"]),
    changes=st.dictionaries(st.integers(0, 99), st.sampled_from(ODD_VALUES), max_size=3),
)
def test_a_damaged_textgrid_is_read_or_refused_with_a_message(tmp_path_factory, form, changes):
    path = tmp_path_factory.getbasetemp() / "damaged.TextGrid"
    lines = drawn(path, "we we go", [(0, 1.6, "word repetition")], form).read_text().splitlines()
    for place, value in changes.items():
        name, equals, _ = lines[place % len(lines)].rpartition("= ")
        lines[place % len(lines)] = name + equals + value
    path.write_text("\n".join(lines))
    try:
        analysis = read_textgrid(path)
    except InputError:
        return
    assert all(0 <= word.span.start_ms <= word.span.end_ms for word in analysis.words)
    assert measure(analysis).stuttered_syllables <= measure(analysis).syllables


def test_words_with_no_times_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="time of every word"):
        write_textgrid(Analysis((Word("ball"),)), tmp_path / "a.TextGrid")


def test_an_ordinary_event_is_written_as_a_person_would_type_it(tmp_path):
    path = drawn(tmp_path / "a.TextGrid", "the b- b- ball", [(1, 3.6, "sound repetition")])
    write_textgrid(read_textgrid(path), path)
    assert 'text = "sound_repetition 2"' in path.read_text("utf-8")


@st.composite
def analyses(draw):
    words, time, utterance, speaker = [], 0, 0, Speaker.PATIENT
    vocabulary = st.sampled_from(["i", "b-", "ball", "um", "it's", "t-shirt", "naïve", "xxx"])
    for text in draw(st.lists(vocabulary, max_size=12)):
        if words and draw(st.integers(0, 3)) == 3:
            utterance, speaker = utterance + 1, draw(st.sampled_from(Speaker))
        start = time + draw(st.sampled_from([0, 1, 300, 2500]))
        time = start + draw(st.integers(1, 900))
        syllables = draw(st.none() | st.integers(1, 3))
        span = Span(start, time)
        words.append(Word(text, "NS", speaker, span, None, utterance, syllables))
    own = [index for index, word in enumerate(words) if word.speaker is Speaker.PATIENT]
    event = st.builds(
        Event,
        kind=st.sampled_from(Kind),
        word=st.sampled_from([*own, None]),
        units=st.integers(1, 12),
        extra=st.lists(st.sampled_from(own or [0]), unique=True, max_size=3).map(tuple),
        span=st.tuples(st.integers(0, time), st.integers(1, 900)).map(lambda t: Span(t[0], sum(t))),
        syllable=st.integers(0, 2),
        judgement=st.none() | st.sampled_from(Judgement),
    )
    events = draw(st.lists(event, max_size=6)) if own else []
    kinds = draw(st.frozensets(st.sampled_from(Kind))) | {each.kind for each in events}
    return Analysis(tuple(words), tuple(events), time + 900, measured_kinds=kinds)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(analyses())
def test_a_round_trip_keeps_the_words_the_events_and_every_measure(tmp_path_factory, analysis):
    path = tmp_path_factory.getbasetemp() / "round-trip.TextGrid"
    write_textgrid(analysis, path)
    back = read_textgrid(path)
    assert tuple(replace(word, label="NS") for word in back.words) == analysis.words
    assert Counter(back.events) == Counter(analysis.events)
    assert back.duration_ms == analysis.duration_ms
    assert measure(back) == measure(analysis)


def test_words_that_overlap_are_both_kept(tmp_path):
    words = (Word("big", span=Span(0, 420)), Word("ball", span=Span(400, 800)))
    write_textgrid(Analysis(words), tmp_path / "a.TextGrid")
    assert read_textgrid(tmp_path / "a.TextGrid").words == words


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize(
    ("written", "saved"),
    [
        ('"block"\n', '"block"'),
        ("0.6", "6.0e-01"),
        ('"events"', '"events" ! tier 2 of "3"'),
        ('"aside"', '"a ""note"" on item [3]:\nintervals [1]: xmin = 4"'),
    ],
)
def test_whatever_praat_reads_is_read_whole(tmp_path, form, written, saved):
    grid, path = textgrid.Textgrid(), tmp_path / "a.TextGrid"
    for name, label in {"notes": "aside", "words": "ball", "events": "block"}.items():
        grid.addTier(textgrid.IntervalTier(name, [(0, 0.6, label)], 0, 0.6))
    grid.save(str(path), form, includeBlankSpaces=True)
    text = path.read_text("utf-8").replace(" \n", "\n")
    assert written in text
    path.write_text(text.replace(written, saved), "utf-8")
    read = read_textgrid(path)
    assert read.words == (Word("ball", span=Span(0, 600)),)
    assert read.events == (Event(Kind.BLOCK, 0, span=Span(0, 600)),)
