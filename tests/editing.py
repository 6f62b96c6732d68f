"""Random reviews of typed and heard drafts, made as the server makes them."""

from dataclasses import replace
from functools import cache

from hypothesis import strategies as st

from ml.editing.editor import Editor
from ml.editing.resolve import resolve
from ml.editing.transcript import Base
from ml.options import ModelSet
from ml.tagging import load_tagger
from ml.tagging.transcripts import analyse_transcript
from ml.types import InputError, Judgement, Kind

PIECES = [
    "I", "I I", "I I I", "want", "it is", "it is it is", "on", "um", "uh", "the", "ball", "b-",
    "b-b-ball", "people", "p-p-p-people", "peo-people", "very very", "you know", "like", "soup",
]  # fmt: skip
# What these show is not in the words that they leave.
MARKED = ["sssoup", "(block) ball", "ye..llow", "sss-soup", "well,", "25", "I-I", "b b ball"]


@cache
def tagger():
    return load_tagger(ModelSet.FULL.folder)


def typed(text):
    return analyse_transcript(text, tagger())


def editor_of(draft, *edits):
    editor = Editor(Base(draft), [], tagger())
    for edit in edits:
        editor.add(edit)
    return editor


def texts(pieces, most):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=most).map(" ".join)


def typed_drafts():
    lines = st.lists(texts(PIECES, 5), min_size=1, max_size=2).map(". ".join)
    return lines.map(typed).map(lambda draft: replace(draft, warnings=()))


def word_edits(editor, pieces=PIECES):
    shown = resolve(editor.transcript).word_ids
    word = st.sampled_from(shown or [None])
    short = st.integers(0, max(0, len(shown) - 1)).flatmap(
        lambda at: st.sampled_from(shown[at : at + 3] or [None]).map(
            lambda last: {"first": shown[at] if shown else None, "last": last}
        )
    )
    text, side = texts(pieces, 2), st.sampled_from(["before", "after"])
    choices = [_edit("retype", short, typed=text), _edit("retype", short, typed=text, side=side)]
    if shown:
        one = st.sampled_from(["I", "um", "on", "ball", "b-"])
        choices += [
            _edit("delete_words", short),
            _edit("assign", short, voice=st.sampled_from([None, 0, 1])),
            _edit("change_word", word=word, text=one),
            _edit("insert_word", word=word, before=st.booleans(), text=one),
        ]
    return st.one_of(choices)


def decisions(editor):
    transcript = editor.transcript
    word = st.sampled_from(transcript.order)
    voice = st.sampled_from(sorted(transcript.base.choices))
    choices = [
        _edit("add_event", first=word, last=word, kind=st.sampled_from(Kind)),
        _edit("choose_patient", voice=voice, also=st.lists(voice, max_size=1)),
    ]
    changes = {
        "verdict": st.sampled_from(["accepted", "rejected"]),
        "kind": st.sampled_from(Kind),
        "units": st.integers(1, 4),
        "judgement": st.sampled_from(Judgement),
    }
    if events := [*transcript.marks, *transcript.gone]:
        event = st.sampled_from(events)
        choices += [_edit("change_event", event=event, **{k: v}) for k, v in changes.items()]
    return st.one_of(choices)


def retracings(editor):
    """Of any edit, as a colleague's undo may be."""
    made = [edit["id"] for edit in editor.log if "edit" not in edit]
    if not made:
        return st.nothing()
    return st.one_of([_edit(action, edit=st.sampled_from(made)) for action in ("undo", "redo")])


def any_edits(editor):
    return word_edits(editor, PIECES + MARKED) | decisions(editor) | retracings(editor)


def add_drawn(draw, editor, edits):
    try:
        editor.add({"id": f"{len(editor.log):020x}", **draw(edits)})
    except InputError as refusal:
        if "one speaker" not in str(refusal):
            raise


@st.composite
def editors(draw, drafts, edits=any_edits, most=6):
    editor = editor_of(draw(drafts))
    for _ in range(draw(st.integers(1, most))):
        add_drawn(draw, editor, edits(editor))
    return editor


def _edit(action, stretch=None, **fields):
    parts = st.tuples(st.just({}) if stretch is None else stretch, st.fixed_dictionaries(fields))
    return parts.map(lambda both: {"action": action, **both[0], **both[1]})
