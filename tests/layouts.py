"""Writes a conversation, a list of (speaker, words), as each program exports it."""

import html
import io
import re

import docx

OTHER, PATIENT = "Clinician", "Child"


def timed(talk):
    """Each turn with its start and end in milliseconds."""
    return [(who, said, 2000 + 9000 * at, 9500 + 9000 * at) for at, (who, said) in enumerate(talk)]


def hms(ms, mark=None):
    whole = f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}"
    return f"{whole}{mark}{ms % 1000:03}" if mark else whole


def short(ms):
    return f"{ms // 60_000}:{ms // 1000 % 60:02}"


def spoken(ms):
    return f"{ms // 60_000} minutes {ms // 1000 % 60} seconds"


def each(line, before="", after="", between="\n"):
    def write(talk):
        rows = [line(at + 1, *turn) for at, turn in enumerate(timed(talk))]
        return before + between.join(rows) + "\n" + after

    return write


def cues(line, before="WEBVTT\n\n", mark=".", name=str, between="\n\n"):
    def cue(n, w, t, a, b):
        return f"{name(n)}\n{hms(a, mark)} --> {hms(b, mark)}\n{line(w, t)}".lstrip()

    return each(cue, before, between=between)


def word_by_word(talk):
    """A cue for each word, so that every repetition crosses a cue's edge."""
    words = [(who, word) for who, said in talk for word in said.split()]
    rows = [
        f"{hms(400 * at, '.')} --> {hms(400 * at + 400, '.')}\n<v {who}>{word}"
        for at, (who, word) in enumerate(words)
    ]
    return "\n\n".join(["WEBVTT", *rows])


def rolling(talk):
    lines = [f"{who}: {said}" for who, said in talk]
    shown = [text for a, b in zip(["", *lines], lines, strict=False) for text in (f"{a}\n{b}", b)]
    rows = [
        f"{hms(3000 * at, '.')} --> {hms(3000 * at + 3000, '.')} align:start\n{text}"
        for at, text in enumerate(shown)
    ]
    return "\n\n".join(["WEBVTT\nKind: captions", *rows])


def eaf(talk):
    turns = list(enumerate(timed(talk)))
    slots = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="{side}{at}" TIME_VALUE="{ms}"/>'
        for at, (_, _, start, end) in turns
        for side, ms in (("s", start), ("e", end))
    )

    def tier(name, person, notes):
        annotations = "".join(
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}{at}" TIME_SLOT_REF1="s{at}" '
            f'TIME_SLOT_REF2="e{at}"><ANNOTATION_VALUE>{html.escape(said)}</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            for at, said in notes
        )
        return f'<TIER TIER_ID="{name}" PARTICIPANT="{person}">{annotations}</TIER>\n'

    people = dict.fromkeys(who for who, _ in talk)
    tiers = [
        tier(f"t{number}", person, [(at, turn[1]) for at, turn in turns if turn[0] == person])
        for number, person in enumerate(people)
    ]
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT FORMAT="3.0">\n'
        f"<TIME_ORDER>{slots}</TIME_ORDER>\n{''.join(tiers)}"
        + tier("gesture", PATIENT, [(0, "points points at the door")])
        + '<TIER TIER_ID="French" PARENT_REF="t1"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="f" '
        'ANNOTATION_REF="t11"><ANNOTATION_VALUE>oui oui</ANNOTATION_VALUE></REF_ANNOTATION>'
        "</ANNOTATION></TIER></ANNOTATION_DOCUMENT>"
    )


def elan_columns(talk):
    """Tier after tier, with each time twice."""
    rows = [
        f"{who}\t\t{hms(a, '.')}\t{a / 1000}\t{hms(b, '.')}\t{b / 1000}\t00:00:07.500\t{said}"
        for who, said, a, b in sorted(timed(talk), key=lambda turn: turn[0])
    ]
    return "\n".join(rows)


def salt(talk):
    def mazed(said):
        """A word that is doubled for emphasis, or in a number, is no maze."""
        said = re.sub(r"\b((?:\w-)+)", lambda m: f"({m[1].replace('-', '* ').strip()}) ", said)
        return re.sub(r"\b(?!very|four)(\w+) (?=\1\b)", r"(\1) ", said.replace(" um ", " (um) "))

    rows = [f"{'C' if who == PATIENT else 'E'} {mazed(said)}" for who, said in talk]
    return "\n".join(["$ Child, Examiner", "+ Context: Con", "- 0:00", *rows, "= ends", "- 1:10"])


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word_paragraphs(talk):
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "Private and confidential"
    for heading in ("Client: Test Child", "Date: 1 June 2024", "Clinician: Test Clinician", ""):
        document.add_paragraph(heading)
    for who, said in talk:
        paragraph = document.add_paragraph()
        paragraph.add_run(f"{who}: ").bold = True
        paragraph.add_run(said[:5])
        paragraph.add_run(said[5:])
    return saved(document)


def word_table(talk):
    document = docx.Document()
    document.add_heading("Play sample")
    rows = [(short(a), who, said, "looks away") for who, said, a, _ in timed(talk)]
    table = document.add_table(0, 4)
    for row in [("Time", "Speaker", "Utterance", "Notes"), *rows]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    return saved(document)


def teams_document(talk):
    document = docx.Document()
    for line in ("Visit-20240601-Meeting Recording", "June 1, 2024, 10:00AM", "4m 2s"):
        document.add_paragraph(line)
    document.add_paragraph("\nTest Clinician started transcription")
    for who, said, start, _ in timed(talk):
        document.add_paragraph(f"\n{who}   {short(start)}\n{said}")
    document.add_paragraph("\nTest Clinician stopped transcription")
    return saved(document)


def voiced(who, said):
    return f"<v {who}>{html.escape(said)}</v>"


def named(who, said):
    return f"{who}: {said}"


WRITERS = {
    "plain.txt": each(lambda n, w, t, a, b: named(w, t)),
    "teams.vtt": cues(voiced, name=lambda n: f"1c2d3e4f-aaaa-4bbb-8ccc-0123456789ab/{n}-0"),
    "zoom.vtt": cues(named),
    "notes.vtt": cues(named, "WEBVTT\n\nNOTE made up\nfor a test\n\n", name=lambda n: f"cue {n}"),
    "webex.vtt": each(
        lambda n, w, t, a, b: f'{n} "{w}" (77)\n{hms(a, ".")} --> {hms(b, ".")}\n{t}\n',
        "WEBVTT\n\n",
    ),
    "seconds.txt": each(lambda n, w, t, a, b: f"[{a / 1000} - {b / 1000}] {w}: {t}"),
    "bold.txt": each(lambda n, w, t, a, b: f"**{w}** [{short(a)}]: {t}"),
    "cell-to-a-line.txt": each(lambda n, w, t, a, b: f"{n}\n{w}\n{t}"),
    "typed-footer.txt": each(
        lambda n, w, t, a, b: named(w, t), after="Total words: 90\n\nTry us free"
    ),
    "no-header.txt": cues(voiced, "", name=lambda n: ""),
    "no-blank-lines.txt": cues(named, between="\n"),
    "double-spaced.txt": lambda talk: cues(voiced)(talk).replace("\n", "\n\n"),
    "word-by-word.vtt": word_by_word,
    "rolling.vtt": rolling,
    "subtitles.srt": cues(lambda w, t: f"<i>{w}: {t}</i>".replace(" the ", "\nthe "), "", ","),
    "brackets.srt": cues(lambda w, t: f"[{w}] {t}", "", ","),
    "old-teams.txt": each(
        lambda n, w, t, a, b: f"0:{a // 60000}:{a // 1000 % 60}.0 --> {hms(b, '.')}\n{w}\n{t}"
    ),
    "teams-pane.txt": each(
        lambda n, w, t, a, b: f"{w[0]}\n{w}\n{spoken(a)}{short(a)}\n{w} {spoken(a)}\n{t}",
        "AI-generated content may be incorrect\n",
    ),
    "otter.txt": each(
        lambda n, w, t, a, b: f"{w}  {short(a)}  \n{t}\n",
        "Visit\nSat, Jun 1, 2024 10:00AM • 4:02\n\nSUMMARY KEYWORDS\nfarm, dog\n\nSPEAKERS\nA\n\n",
        "Transcribed by https://notes.example",
    ),
    "word-transcribe.txt": each(
        lambda n, w, t, a, b: f"{hms(a)} {w}\n{t}", "Audio file\nvisit 2.wav\nTranscript\n"
    ),
    "zoom-saved.txt": each(lambda n, w, t, a, b: f"[{w}] {hms(a + 36_000_000)}\n{t}\n"),
    "meet.txt": each(
        lambda n, w, t, a, b: named(w, t) + (f"\n{hms(b)}" if n % 2 else ""),
        "Visit - Transcript\nAttendees\nA, B\nTranscript\n",
        "Meeting ended after 00:10:00",
    ),
    "time-in-brackets.txt": each(lambda n, w, t, a, b: f"{w} ({short(a)}):\n{t}\n"),
    "time-first.txt": each(lambda n, w, t, a, b: f"[{hms(a)}] {w}: {t}"),
    "time-after-colon.txt": each(lambda n, w, t, a, b: f"{w}: {hms(a)} {t}"),
    "time-between.txt": each(lambda n, w, t, a, b: f"{w} {short(a)} {t}"),
    "time-last.txt": each(lambda n, w, t, a, b: f"{w}: {t} #{hms(b)}-5#"),
    "whisper.txt": each(lambda n, w, t, a, b: f"[{hms(a, '.')} --> {hms(b, '.')}]  [{w}]: {t}"),
    "name-above.txt": each(lambda n, w, t, a, b: f"{w}\n{t}\n"),
    "name-and-colon-above.txt": each(lambda n, w, t, a, b: f"{w}:\n{t}\n"),
    "dashes.txt": each(lambda n, w, t, a, b: f"{n}. {w} - {t}"),
    "one-paragraph.txt": each(lambda n, w, t, a, b: named(w, t), between=" "),
    "two-columns.txt": each(lambda n, w, t, a, b: f"{w}\t{t}"),
    "numbered-columns.txt": each(lambda n, w, t, a, b: f"{n}\t{w}\t{t}"),
    "commas.txt": each(lambda n, w, t, a, b: f'{a},{b},{w},"{t}"', "start,end,speaker,text\n"),
    "markdown.txt": each(lambda n, w, t, a, b: f"| {w} | {t} |", "| Who | Said |\n|---|---|\n"),
    "elan-columns.txt": elan_columns,
    "elan-text.txt": each(
        lambda n, w, t, a, b: f"{w}    {t}\nTC    {hms(a, '.')} - {hms(b, '.')}\n"
    ),
    "tiers.eaf": eaf,
    "sample.slt": salt,
    "paragraphs.docx": word_paragraphs,
    "table.docx": word_table,
    "teams.docx": teams_document,
}


def content(name, talk):
    written = WRITERS[name](talk)
    return written if isinstance(written, bytes) else written.encode()
