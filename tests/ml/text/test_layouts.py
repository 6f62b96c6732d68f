"""Transcripts as programs export them."""

import random
import re
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ml.formats import limits
from ml.formats.transcript import is_transcript, open_transcript, parse, read_transcript
from ml.measures import measure
from ml.tagging.transcripts import analyse_transcript
from ml.types import InputError, Span, Speaker
from tests.layouts import OTHER, PATIENT, WRITERS, content, saved
from tests.ml.text.summary import summary
from tests.shared import SHARED, needs_shared

QUESTIONS = ["What did you see?", "Tell me more.", "Okay.", "And and then?", "Was it at 3:30?"]
ANSWERS = [
    "we saw the goat", "my gran took the red bus", "it's a very tall tower", "they fed the pony",
    "he said: look at the moon", "Mum found two shells", "she gave him milk at four",
]  # fmt: skip
TALK = [
    (OTHER, "What did you see?"),
    (PATIENT, "I I saw the g-g-goat."),
    (OTHER, "Tell me more."),
    (PATIENT, "It ate um my sssock."),
]
TIDY = [
    (OTHER, "So so what was it?"),
    (PATIENT, "Well, I saw the goat."),
    *TALK[2:3],
    (PATIENT, "It ate."),
]


def conversation(rng):
    def stuttered(word):
        kinds = [f"{word} {word}", f"{word[0]}-{word[0]}-{word}", f"um {word}"]
        return (
            rng.choice(kinds) if len(word) > 2 and word.isalpha() and rng.random() < 0.3 else word
        )

    talk = []
    for _ in range(rng.randint(2, 6)):
        first, *rest = rng.choice(ANSWERS).split()
        answer = " ".join([first.capitalize(), *map(stuttered, rest)]) + "."
        talk += [(OTHER, rng.choice(QUESTIONS)), (PATIENT, answer)]
    return talk


def counted(analysis):
    said = [word.text.lower() for word in analysis.words if word.speaker is Speaker.PATIENT]
    return said, summary(analysis), measure(analysis).syllables, measure(analysis).percent_ss


def codes(analysis):
    return {warning.code for warning in analysis.warnings} - {"short_sample"}


@pytest.fixture
def opened(tmp_path):
    def open_as(name, talk):
        (tmp_path / name).write_bytes(content(name, talk))
        assert is_transcript(tmp_path / name)
        return open_transcript(tmp_path / name)

    return open_as


@pytest.mark.parametrize("name", WRITERS)
def test_one_conversation_gives_one_count_in_every_format(tagger, opened, name):
    for seed in range(8):
        talk = conversation(random.Random(seed))
        alone = analyse_transcript("\n".join(said for who, said in talk if who == PATIENT), tagger)
        transcript = opened(name, talk)
        assert len(transcript.dialogue.speakers) == 2, seed
        assert counted(analyse_transcript(transcript, tagger)) == counted(alone), seed


@pytest.mark.parametrize(
    "names",
    [
        ("Jo Test, MS CCC-SLP (she/her)", "Kit's iPhone (3)"),
        ("Test, Jo (Example NHS Trust)", "Kit van Test (Guest)"),
        ("Speaker 1", "SPEAKER_02"),
        ("Zoë", "Łukasz"),
        ("Room 2024", "+1 555 0100"),
    ],
)
@pytest.mark.parametrize(
    "name",
    [name for name in WRITERS if name not in ("sample.slt", "one-paragraph.txt", "commas.txt")],
)
def test_any_display_name_is_a_speaker(tagger, opened, name, names):
    called = dict(zip((OTHER, PATIENT), names, strict=True))
    transcript = opened(name, [(called[who], said) for who, said in TALK])
    analysis = analyse_transcript(transcript, tagger, names[1])
    assert (measure(analysis).words, measure(analysis).stuttered_syllables) == (8, 3)


@pytest.mark.parametrize("name", ["teams.vtt", "subtitles.srt", "tiers.eaf", "elan-columns.txt"])
def test_times_are_kept_and_give_the_rate(tagger, opened, name):
    analysis = analyse_transcript(opened(name, TALK), tagger)
    assert analysis.utterance_spans[1] == Span(11_000, 18_500)
    assert measure(analysis).syllables_per_minute == 8 * 60 / 15


@pytest.mark.parametrize("times", ["2\t5", "2000\t5000", "2000.0\t5000.0", "2,0\t5E+00"])
def test_plain_figures_are_seconds_or_milliseconds_as_the_words_allow(times):
    (turn,) = read_transcript(f"start\tend\ttext\n{times}\twe go to sea").dialogue.turns
    assert turn.span == Span(2000, 5000)


def test_starts_alone_give_no_rate(tagger, opened):
    transcript = opened("otter.txt", TALK)
    assert [turn.start_ms for turn in transcript.dialogue.turns] == [2000, 11_000, 20_000, 29_000]
    assert measure(analyse_transcript(transcript, tagger)).syllables_per_minute is None


@pytest.mark.parametrize(
    ("name", "said", "answer", "expected"),
    [
        ("teams.vtt", "I saw it.", None, {"not_verbatim"}),
        ("paragraphs.docx", "I saw it.", None, {"not_verbatim"}),
        ("sample.slt", "I saw it.", None, {"not_verbatim"}),
        ("teams.vtt", "I saw it.", True, set()),
        ("teams.vtt", "I um saw it.", None, {"not_verbatim"}),
        ("tiers.eaf", "I um saw it.", None, set()),
        ("otter.txt", "I I saw it.", None, {"taken_as_verbatim"}),
        ("otter.txt", "I s-saw it.", None, set()),
        ("otter.txt", "I s-saw it.", False, {"not_verbatim"}),
        ("plain.txt", "I saw it.", None, set()),
        ("plain.txt", "I saw it.", False, {"not_verbatim"}),
    ],
)
def test_only_the_patients_disfluency_shows_an_export_to_be_verbatim(
    tagger, opened, name, said, answer, expected
):
    transcript = opened(name, [*TIDY[:-1], (PATIENT, said)])
    assert codes(analyse_transcript(transcript, tagger, verbatim=answer)) == expected


@pytest.mark.parametrize(
    ("text", "events", "words"),
    [
        ("we (uh) need (x4) it", ["interjection uh", "word need x3"], 3),
        ("we need [3x] it [um]", ["word need x2", "interjection um"], 3),
        ("we need x2 it", ["word need"], 3),
        ("the k- (x3) kite", ["sound kite x3"], 2),
        ("the (k- k-) kite (is) is up", ["sound kite x2", "word is"], 4),
        ("the (4 second block) kite (block, 1.5 s) fell", ["block kite", "block fell"], 3),
        ("the (points to block) kite", [], 2),
        ("that d*** dog and the s**t shoe, f*cking fast, b#@$ boy [ __ ] ****", [], 7),
        ("Ｍｕｍ： so so\nＣｈｉｌｄ： we we go", ["word we"], 2),
        ("Q. So so?\nA. We we go.\nQ. And?\nA. To the sea.", ["word we"], 5),
        ("Mum:so so\nKit:we we go\nMum:and\nKit:home", ["word we"], 3),
        ("Sh:oes on\nSh:oes off", ["prolongation shoes", "prolongation shoes"], 4),
        ("it is **very big** boy", [], 5),
        ("0:00:01.5 --> 0:00:02.5 we we go\nto the s-sea", ["word we", "sound sea"], 5),
        ("Child: I like\nthree things: a b-bat\nMum: yes", ["sound bat"], 6),
        ("Ann (Mum): so so\nAnn (Child): we we go\nAnn (Child) (sadly): now", ["word we"], 3),
        ("Clinician\tChild\nso so?\twe we go\nand?\tnow", ["word we"], 3),
        ("start\tend\ttext\n0\t900\twe we go\n900\t2000\tto sea", ["word we"], 4),
        ("0:01\nOkay\n0:03\nwe we go\n0:09\nto sea", ["word we"], 5),
        ("[0:01] Mum: so?\n[0:02] Child: we [/] we ≠go", ["word we", "block go"], 2),
        ("00:01.000 --> 00:02.000\n<v Mum>so so?</v> <v Child>we we go</v>", ["word we"], 2),
        ("00:01.000 --> 00:02.000\nwe\n\n00:02.000 --> 00:03.000\nwe\n\n"
         "00:03.000 --> 00:04.000\nwe go", ["word we x2"], 2),
    ],
)  # fmt: skip
def test_marks_and_odd_layouts_are_read_as_meant(tagger, text, events, words):
    analysis = analyse_transcript(text, tagger)
    assert (summary(analysis), measure(analysis).words) == (events, words)


@pytest.mark.parametrize(
    ("utterance", "events", "words", "syllables"),
    [
        ("The baby/s want/ed two box/s.", [], 5, 8),
        ("He/'s run/ing and she go/3s to Dad/z car[EW:van] {points} [EU].", [], 8, 9),
        ("He *is walk/*ing X :03 <home>>", [], 3, 3),
        ("(I want) we need it.", ["revision i"], 3, 3),
        ("(Can we) can we (um like) go?",
         ["phrase can", "interjection um", "interjection like"], 3, 3),
        ("It is (very) very (h* h*) hot.", ["word very", "sound hot x2"], 4, 5),
        ("A big[FLB] sun[FLP] came[FLR] (u*) up[FLR].",
         ["block big", "prolongation sun", "sound came", "sound up"], 5, 5),
        ("I saw ((you did too))\n  the fire_truck~", [], 8, 9),
    ],
)  # fmt: skip
def test_salts_marks_are_read(tagger, utterance, events, words, syllables):
    analysis = analyse_transcript(f"$ Kit, Examiner\nE (So) so?\nK {utterance}\n; :04", tagger)
    measures = measure(analysis)
    assert (summary(analysis), measures.words, measures.syllables) == (events, words, syllables)


def test_what_may_be_miscounted_has_a_warning(tagger):
    assert "codes_not_read" in codes(analyse_transcript("E So?\nC We go[FL].", tagger))
    assert "patient_guessed" in codes(analyse_transcript("0:01.0 --> 0:02.0\nwe g-go", tagger))
    assert "patient_guessed" in codes(analyse_transcript("[0:01] Room 4: we g-go", tagger))
    ended = WRITERS["otter.txt"](TALK).replace(
        "Transcribed by https://notes.example", "Try us free"
    )
    analysis = analyse_transcript(ended, tagger)
    assert (measure(analysis).words, codes(analysis)) == (8, {"footer_left_out"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"segments": [{"start": 0, "text": "we go"}]}', "not understood"),
        ("Clinician What is it?\nChild we we go", "not understood"),
        ("Jo What is it?\nKit We go.\nJo Where?\nKit Home.", "not understood"),
        ("Jo=what is it\nKit=we go\nJo=where\nKit=home", "not understood"),
        ("Jo,what is it\nKit,we go\nJo,where\nKit,home", "not understood"),
        ("jo; what is it\nkit; we go\njo; where\nkit; home", "not understood"),
        ("1 E What?\n2 C We go.\n3 E Where?\n4 C Home.", "not understood"),
        ('"Jo","what is it"\n"Kit","we go"', "not understood"),
        ("Clinician: what is it Child: we go", "not understood"),
        ("what is it 00:00:01 Jo\nwe go 00:00:04 Kit", "not understood"),
        ("From Jo to all: what\nFrom Kit to all: we go\n" * 2, "not understood"),
        ("<p>Jo: what?</p>\n<p>Kit: we go</p>", "not understood"),
        ("WEBVTT 00:01.000 --> 00:02.000 we go", "cannot be read"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nwe\n\n00:03.000 --> soon\ngo", "Line 6"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n>> What?\n>> We go.", "not who"),
        ("Jo\tWhat is it?\tsits down.\nKit\tWe go.\tlooks at the door.", "which column"),
        ("$ Child, Examiner\nC We go.\nP Where?", "Line 3"),
        ("WEBVTT\n\nNOTE nobody spoke", "empty"),
        ("<ANNOTATION_DOCUMENT><TIER>", "damaged"),
        ("we go (x500)", "100 times"),
    ],
)
def test_what_is_not_understood_gets_a_message_and_no_count(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_an_elan_file_cannot_declare_entities_or_loop():
    written = WRITERS["tiers.eaf"](TALK)
    declared = '<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT'
    with pytest.raises(InputError, match="entities"):
        parse(written.replace("<ANNOTATION_DOCUMENT", declared, 1))
    assert parse(written.replace('ANNOTATION_REF="t11"', 'ANNOTATION_REF="f"')) == parse(written)


def test_a_word_documents_tracked_changes_are_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("we ")._p
    for change in (
        "<w:ins {}><w:r><w:t>g</w:t><w:noBreakHyphen/><w:t>go</w:t></w:r></w:ins>",
        "<w:del {}><w:r><w:delText>went</w:delText></w:r></w:del>",
        "<w:moveFrom {}><w:r><w:t>away</w:t></w:r></w:moveFrom>",
    ):
        paragraph.append(parse_xml(change.format(nsdecls("w"))))
    (path := tmp_path / "no extension").write_bytes(saved(document))
    assert [word.text for word in open_transcript(path).words().words] == ["we", "g-", "go"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda: b" " * (limits.MAX_XML_BYTES + 1), "limit of 40 MB"),
        (lambda: b"<a/>" * (limits.MAX_XML_NODES + 1), "tags and attributes"),
        (lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'.encode("utf-16"), "entities"),
        (lambda: b"<a>" * 5000 + b"</a>" * 5000, "damaged"),
    ],
)
def test_a_word_document_that_unpacks_past_a_limit_is_refused(tmp_path, body, cause):
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", body())
    with pytest.raises(InputError, match=cause):
        open_transcript(path)


def test_a_damaged_export_is_read_or_refused_and_never_crashes(tagger):
    rng = random.Random(0)
    scraps = [*'\n\t|:([)]<>*$-,"', "0:01", " --> ", "\n\n", "<v ", "(x2)", "Child", "/", "²"]
    texts = [text for write in WRITERS.values() if isinstance(text := write(TALK), str)]
    for _ in range(600):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 1, 9, 60]) :]
        try:
            measures = measure(analyse_transcript(read_transcript(text), tagger))
        except InputError:
            continue
        assert measures.stuttered_syllables <= measures.syllables


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *(
            (name, (20, 4, 1))
            for name in (
                "teams.vtt", "display-names.vtt", "speaker-header-line.txt", "salt.txt",
                "bracketed-speaker.txt", "time-then-name.txt", "tab-columns.txt",
            )
        ),
        ("rolling-captions.vtt", (14, 0, 0)),
        ("inline-cue.txt", (9, 3, 0)),
        ("censored-words.txt", (8, 0, 0)),
        ("bracket-notation.txt", (8, 2, 2)),
    ],
)  # fmt: skip
def test_the_reported_cases_come_out_right(tagger, name, expected):
    transcript = open_transcript(SHARED / "cases" / "transcripts" / name)
    found = measure(analyse_transcript(transcript, tagger))
    assert (found.words, found.stuttered_syllables, found.counts["interjection"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Jo - What is it?\nKit - We g-go.",
        "Jo\nWhat is it?\n\nKit\nWe g-go.",
        "jo - what is it\nkit - we\njo - so\nkit - g-go",
        "May  0:01\nWhat is it?\n\nWill  0:04\nWe g-go.",
        "T1: What?\nC1: We\nT2: So?\nC2: g-go.",
        "Speech therapist: What?\nKit Test: We ↫g↫go.",
        "Date: 3 May\nJo - What?\nKit - We ↫g↫go.",
        "Jo: What?\nKit: We\nJo; and then?\nKit - g-go.",
        "Clinician: What?\nChlid: We\nClinician and then?\nChild: g-go.",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Kit>We</v>\n<v >Who?</v>\n<v Kit>g-go.</v>",
        "### 0:01\n**Jo:** What?\n**Kit:** We g-go.\n### **Transcription ended after 00:00:09**",
        "(1) Jo: What?\n(2) Kit: We g-go.",
        "•\tJo: What?\n•\tKit: We g-go.",
        "0:00:01.000,0:00:02.000\n(Jo)\nWhat?\n\n0:00:03.000,0:00:04.000\n(Kit)\nWe g-go.",
        'Speaker,Text\nJo,"What\nis it?"\nKit,"We\n\ng-go."',
        "Jo: What?\nKit: We.\n\nPicture description\n\nJo: So?\nKit: G-go.",
        "Jo: What?\nKit: We g-go.\nTotal syllables = 2\n%SS: 50",
        "Speech sample, 12 March\nTopic: the zoo\n\nWe g-go.",
        "Audio file\nvisit 2.m4a\nTranscript\nWe g-go.",
        "0:033 secondsWe\n1:05\n1 minute, 5 seconds\ng-go.",
        "  $ Child, Examiner\n  E what\n  C we (g*) go",
    ],
)
def test_only_the_patients_words_are_taken_for_theirs(text):
    transcript = read_transcript(text)
    words = transcript.words(transcript.dialogue.turns[-1].speaker).words
    assert [w.text.lower() for w in words if w.speaker is Speaker.PATIENT] == ["we", "g-", "go"]


@pytest.mark.parametrize(
    "text",
    [
        "B - ball.\nD - dog.",
        "Um - we go.\nWell - we went.",
        "b - ball\nb - bat\nd - dog\nd - dig",
        "Reading is fun\nWe go.\nWe went.",
        "Look a dog.\nMummy go.\nBig dog\nLook there.\nMummy come.\nMore juice.",
        "0:01 We left.\n0:05 2 minutes later we ran.",
    ],
)
def test_speech_that_looks_like_a_name_or_a_title_is_kept(text):
    dialogue = read_transcript(text).dialogue
    said = [re.sub(r"^0:\d\d ", "", line) for line in text.split("\n")]
    assert [(turn.speaker, turn.text) for turn in dialogue.turns] == [(None, s) for s in said]


def test_salts_examiner_is_not_the_patient_though_listed_first():
    assert read_transcript("$ Examiner, Child\nE So?\nC We go.").patient() == ("Child", None)


@pytest.mark.parametrize(
    "text",
    [
        "Student: So?\nKit: We we go.",
        "Chi Test: So?\nKit: We we go.",
        "Jo Test  0:01\nSo?\n\nMum's iPad  0:04\nWe we go.",
    ],
)
def test_a_role_that_may_mislead_makes_the_patient_a_guess(text):
    transcript = read_transcript(text)
    patient, guess = transcript.patient()
    assert (patient, guess.code) == (transcript.dialogue.speakers[1], "patient_guessed")


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("Date: 3 May\nChild: Spiderman\nClinician: Who?", ["“Child: Spiderman” was left out"]),
        ("Date: 3 May\nJo: Ready\nKit: Yep Go\nKit: we go", ["“Jo: Ready”, “Kit: Yep Go”"]),
        ("Client: Kit Test\nDate: 3 May\nChild: we go", []),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\nI want to\n\n00:02.000 --> 00:03.000\nI want to\n\n"
            "00:03.000 --> 00:04.000\nI want to go home.",
            ["shows again were counted once"],
        ),
    ],
)
def test_what_may_have_been_said_is_not_left_out_in_silence(text, warned):
    warnings = [w for w in read_transcript(text).words().warnings if w.code != "patient_guessed"]
    assert len(warnings) == len(warned)
    assert all(words in each.message for words, each in zip(warned, warnings, strict=True))


@pytest.mark.parametrize("names", [("Pat", "Kit"), ("pat", "kit"), ("Pat Test", "Kit Test")])
@pytest.mark.parametrize("mark", ["; ", " = ", "> ", " - ", " / ", ") ", "\t", " -> ", ": "])
def test_the_names_in_two_lines_are_read_or_refused(names, mark):
    text = f"{names[0]}{mark}What is it?\n{names[1]}{mark}we g-go."
    try:
        found = read_transcript(text).dialogue.speakers
    except InputError as error:
        found = list(names) if "is not understood" in str(error) else error
    assert found == list(names)
