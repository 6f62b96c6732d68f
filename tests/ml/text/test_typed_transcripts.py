import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.formats import limits
from ml.formats.analysis_json import from_dict, to_dict
from ml.formats.transcript import is_transcript, parse, read_text
from ml.measures import measure
from ml.tagging.transcripts import analyse_transcript
from ml.types import InputError, Kind, Speaker
from tests.ml.text.summary import summary

STUTTERED = {
    "sound kite x2": [
        "a k-k-kite", "a k- k- kite", "a k k kite", "A K-K-KITE", "a k, k, kite",
        "a k... k... kite",
        "a k… k… kite", "a k—k—kite", "a k - k - kite", "a kuh-kuh-kite", "a c-c-kite",
        "a k‑k‑kite", "a “k-k-kite”", "a ki- ki- kite", "a k-\nk-\nkite", "a k. k. kite",
    ],
    "sound street x2": ["my st-st-street", "my s-st-street", "my str str street"],
    "sound phone x2": ["the f-f-phone", "the ph-ph-phone"],
    "sound my x2": ["ma- ma- my turn", "ma ma my turn", "m m my turn", "I m m my turn"],
    "sound egg x2": ["an e-e-egg", "an e e egg"],
    "sound ant x2": ["an a-a-ant", "an a a ant"],
    "sound t-shirt x2": ["my t-t-T-shirt"],
    "sound - x2": ["give me the k- k-"],
    "part_word anything": ["not any- anything", "not any anything", "not any-anything"],
    "part_word dinosaur x2": ["a di-di-dinosaur", "a di di dinosaur", "a dino- dino- dinosaur"],
    "part_word particular": ["in par particular"],
    "prolongation sand": ["on sssand", "on SSSAND", "on sss-sand", "on s:and", "on saaaand"],
    "prolongation moon": ["the mooooon", "the mmmoon", "the mmoon"],
    "prolongation no": ["oh nooo"],
    "word we x2": [
        "we we we go", "We, we, we go", "we-we-we go", "we- we- we go", "we...we...we go",
        "WE – WE – WE GO", "we -- we -- we go",
    ],
    "word i x2": ["I-I-I go", "I I I go", "i, i, i go", "and I- I- I go"],
    "word it's": ["it’s it's hot"],
    "word daddy": ["daddy daddy is here"],
    "word three": ["he has three three cats", "he has 3 3 cats"],
    "word so": ["so so we left"],
    "word that": ["that that one"],
    "phrase can x2": ["can we can we can we go", "Can we, can we, can we go?"],
    "phrase he": ["he wa- he wants it", "he wants to go he wants to go out"],
    "block kite": ["a (block) kite", "a [stuck] kite"],
    "broken_word window": ["the win..dow", "the win^dow"],
    "interjection like": ["It was, like, huge.", "Like, we left.", "it was like really hot"],
    "interjection well": ["Well, we left.", "well I think so", "It was, well, huge."],
    "interjection you": ["It was, you know, huge.", "it was you know huge", "Huge, you know?"],
}  # fmt: skip
FLUENT = [
    "a well-read e-mail about an X-ray, to re-record on D-day and re-enter with a yo-yo",
    "an animal, a avocado, in Indonesia, to tomorrow's game, for forty, the theatre",
    "He helped, so soon we went. The man managed. Ed edited it. Sam sampled it, per person.",
    "The beekeeper's llama and the aardvark went skiing with Lloyd. Henry VIII. Shhh!",
    "It was very very hot, really really hot. We had had enough. Bye bye! No no no.",
    "I know that that is so. I gave her her hat. If you want it, it is yours. It was so so good.",
    "It went on and on and on, faster and faster and faster.",
    "Call five five five one two one two, room two two four, or 555-0100, in 2020.",
    "It is spelled A N N A. Say b o o k or B-O-O-K. M o m, mom. Vitamin C can help.",
    "We like it. It is fun. So did I. I want more.",
    "I see you\nyou see me",
    "I like cats. It looks like rain. She did well. The well is dry. Well done. Cats like milk.",
    "Do you know him? You know the way. I know you know. Like I said, I feel well.",
    "No-no-no, it is a no-no.",
    "Uh-huh. Uh oh. It is 5 mm long.",
]


@pytest.mark.parametrize(
    ("text", "expected"), [(text, event) for event, texts in STUTTERED.items() for text in texts]
)
def test_a_stutter_is_found_however_it_is_typed(tagger, text, expected):
    assert summary(analyse_transcript(text, tagger)) == [expected]


@pytest.mark.parametrize("text", FLUENT)
def test_fluent_text_has_no_events(tagger, text):
    assert summary(analyse_transcript(text, tagger)) == []


@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [
        ("we um we go", ["word we", "interjection um"], 2),
        ("we, like, we go", ["word we", "interjection like"], 2),
        ("k- uh kite", ["interjection uh", "sound kite"], 1),
        ("we we go we go out", ["word we", "phrase we"], 3),
        ("s-s-sssand", ["sound sand x2", "prolongation sand"], 1),
        ("u-u-um yes", ["sound um x2", "interjection um"], 2),
        ("Ummm, er, yes", ["interjection ummm", "interjection er"], 1),
        ("he wa- needs it", [], 3),
        ("after COVID-19", [], 3),
        ("it cost $2.50 [inaudible] (laughs)", [], 6),
    ],
)
def test_events_combine_and_only_the_message_is_counted(tagger, text, expected, words):
    analysis = analyse_transcript(text, tagger)
    assert (sorted(summary(analysis)), measure(analysis).words) == (sorted(expected), words)


def test_every_copy_of_a_word_is_labelled_but_only_a_sounds_fragments(tagger):
    analysis = analyse_transcript("um we we go we go to the z z zoo sssoon", tagger)
    assert [(word.text, word.label) for word in analysis.words] == [
        ("um", "I"), ("we", "W"), ("we", "W"), ("go", "PH"), ("we", "PH"), ("go", "PH"),
        ("to", "NS"), ("the", "NS"), ("z-", "S"), ("z-", "S"), ("zoo", "NS"), ("soon", "P"),
    ]  # fmt: skip


def test_what_plain_text_cannot_show_is_not_measured(tagger):
    counts = measure(analyse_transcript("we go", tagger)).counts
    unmeasured = {kind for kind, count in counts.items() if count is None}
    assert unmeasured == {Kind.BLOCK, Kind.BROKEN_WORD, Kind.REVISION}


@pytest.mark.parametrize(
    "text",
    [
        "Clinician: who who is it?\nChild: my d-dog\nRex",
        "SLP:who who is it?\n\nCLIENT:\tmy d-dog Rex",
        "Name: Demo Child\nDate: 01/02/2024\nMum: who who is it?\nDemo: my d-dog Rex",
        "E: who who is it?\nC: my d-dog Rex",
        "[00:01] Therapist: who who is it? Patient: my d-dog Rex",
        "**Examiner:** who who is it?\n**Child (age 4):** my d-dog Rex",
        "1. Interviewer - who who is it?\n2. Participant - my d-dog Rex",
        "Clinician: who who is it?\n\nmy d-dog Rex",
    ],
)
def test_only_the_patients_lines_count(tagger, text):
    analysis = analyse_transcript(text, tagger)
    assert (summary(analysis), measure(analysis).words) == (["sound dog"], 3)
    assert [warning.code for warning in analysis.warnings] == ["short_sample"]


def test_with_no_roles_the_one_who_talks_most_is_taken_unless_another_is_chosen(tagger):
    text = "Speaker 1: tell me\nSpeaker 2: we we went out today"
    guessed = analyse_transcript(text, tagger)
    assert (measure(guessed).words, guessed.warnings[0].code) == (4, "patient_guessed")
    assert measure(analyse_transcript(text, tagger, "speaker 1")).words == 2
    with pytest.raises(InputError, match="Speaker 1, Speaker 2"):
        analyse_transcript(text, tagger, "Speaker 3")


@pytest.mark.parametrize("text", ["She said: go home", "At 3:30 we left", "s:and is hot"])
def test_a_colon_in_speech_is_not_a_speakers_name(tagger, text):
    words = analyse_transcript(text, tagger).words
    assert words[0].text in ("She", "At", "sand")
    assert {word.speaker for word in words} == {Speaker.PATIENT}


def test_a_wrapped_line_does_not_split_a_repetition(tagger):
    text = "We left early. Then all of us walked down the long hill to see the\nthe boats."
    assert summary(analyse_transcript(text, tagger)) == ["word the"]


def test_subtitles_are_read_without_their_numbers(tagger):
    text = "1\n00:00:01,000 --> 00:00:02,000\nwe we go\n\n2\n00:00:03,000 --> 00:00:04,000\nnow"
    assert measure(analyse_transcript(text, tagger)).words == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tagger, tmp_path, encoding, newline):
    text = "It’s, it’s a “c-c-café”\ncafé food…\n"
    path = tmp_path / "SAMPLE.TXT"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert is_transcript(path)
    assert analyse_transcript(read_text(path), tagger) == analyse_transcript(text, tagger)


def test_a_transcript_is_known_by_its_content_before_its_name(tmp_path):
    (tmp_path / "sound.txt").write_bytes(b"RIFF\0\0\0\0WAVE")
    (tmp_path / "chat").write_bytes(codecs.BOM_UTF8 + b"@UTF8\n@Begin\n")
    assert not is_transcript(tmp_path / "sound.txt")
    assert is_transcript(tmp_path / "chat")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" ... \n(laughs)", "empty"),
        ("{\\rtf1 we go}", "not plain text"),
        ("we\0go", "not plain text"),
        ("a" * 300, "without a space"),
        ("go " * (limits.MAX_WORDS + 1), "100,000 words"),
        (" " * (limits.MAX_BYTES + 1), "10 MB"),
    ],
    ids=lambda value: value[:16],
)
def test_what_cannot_be_analysed_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


PIECES = [*"abis-- \n.,:'(^)[]<>*%@&↫≠5$", "um", "we ", "sss", "like", "[/]", "*CHI:", "xxx", "é"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_analysed_soundly_or_refused(tagger, text):
    try:
        analysis = analyse_transcript(text, tagger)
    except InputError:
        return
    assert from_dict(to_dict(analysis)) == analysis
    assert all(word.text.strip("-") for word in analysis.words)
    assert measure(analysis).stuttered_syllables <= measure(analysis).syllables
