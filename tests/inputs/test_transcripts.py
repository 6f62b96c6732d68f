"""What users type, through the upload page and the command line."""

import pytest

from ml.measures import measure
from tests import layouts
from tests.ml.text.summary import summary

TYPED = "I, I, I can't see the {} or the sssoup.\nIt's \"gone\" now.\n"
USUAL = TYPED.format("b-b-ball")
SAME_EVENTS = {
    "hyphens.txt": USUAL.encode(),
    "spaced.txt": TYPED.format("b- b- ball").encode(),
    "bare.txt": TYPED.format("b b ball").encode(),
    "UPPER.TXT": USUAL.upper().encode(),
    "lower.txt": USUAL.lower().encode(),
    "curly.txt": USUAL.replace("'", "’").replace('"gone"', "“gone”").encode("cp1252"),
    "notepad.txt": USUAL.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.txt": USUAL.replace("\n", "\r\n").encode("utf-16"),
    "from the web.txt": USUAL.replace(" ", "\u00a0").replace("gone", "go\u00adne").encode(),
    "from a terminal.txt": f"\x1b[1;32m{USUAL}\x1b[0m".encode(),
}
FLUENT = "A well-known bookkeeper in India wore a T-shirt to today's show, to re-read a apple."
CHAT = """@UTF8
@Begin
@Participants:\tCHI Target_Child, MOT Mother
*MOT:\twhat what is it ? \x15100_900\x15
%mor:\tpro|what [< |||
\tv|be
*CHI:\tI [/] I xxx goed [: went] [* m] &=laughs
\tto the ↫b-b↫ball wæbɪt@u [: rabbit] . \x151000_4000\x15
%broken
@End
"""
SAME_CHAT = {
    "clean.cha": CHAT.encode(),
    "windows.cha": CHAT.replace("\n", "\r\n").encode("utf-8-sig"),
    "pasted.txt": CHAT.replace("\t", "    ").replace("\x15", "•").encode(),
    "numbered.txt": "\n".join(
        f"{number}\t{line}" for number, line in enumerate(CHAT.splitlines(), 1)
    ).encode(),
    "adult.cha": CHAT.replace("CHI", "PAR").encode(),
    "by-role.cha": CHAT.replace("CHI", "KID").encode(),
}
TALK = [("Clinician", "Who is it?"), ("Child", "My my d-dog."), ("Clinician", "So so big!")]
EXPORTS = {
    name: layouts.content(name, TALK)
    for name in ("teams.vtt", "subtitles.srt", "tiers.eaf", "sample.slt", "table.docx", "otter.txt")
}
FILES = {
    name: lambda path, content=content: path.write_bytes(content)
    for name, content in {
        **SAME_EVENTS,
        **SAME_CHAT,
        **EXPORTS,
        "fluent.txt": FLUENT.encode(),
    }.items()
}


@pytest.mark.parametrize("name", SAME_EVENTS)
def test_a_transcript_gives_the_same_events_however_it_is_typed_or_saved(analyse, name):
    analysis = analyse(name)
    assert summary(analysis) == ["word i x2", "sound ball x2", "prolongation soup"]
    assert measure(analysis).words == 11


def test_words_that_only_look_like_stutters_have_no_event(analyse):
    analysis = analyse("fluent.txt")
    assert (analysis.events, measure(analysis).words) == ((), 15)


@pytest.mark.parametrize("name", SAME_CHAT)
def test_only_the_patients_main_tiers_are_counted(analyse, name):
    analysis = analyse(name)
    assert summary(analysis) == ["word i", "sound ball x2"]
    assert (measure(analysis).words, analysis.duration_ms) == (6, 4000)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_count_of_its_dialogue(analyse, name):
    analysis = analyse(name)
    assert (summary(analysis), measure(analysis).words) == (["word my", "sound dog"], 2)
