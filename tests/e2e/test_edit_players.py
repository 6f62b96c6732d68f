"""The page plays a log of edits as the server does."""

import json
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.editing import editors, typed_drafts
from tests.review import conversation
from tests.server import CHECKOUT
from webapp.review.wire import draft_of

pytestmark = pytest.mark.e2e

LOAD = """async (source) => {
    window.player = await import(`data:text/javascript,${encodeURIComponent(source)}`);
}"""
PLAY = """(sent) => {
    const [draft, log] = JSON.parse(sent);
    const played = new player.EditedTranscript(player.baseOf(draft), log);
    const { order, words, marks, patientVoices } = played;
    return {
        words: order.map((id) => words.get(id)).map((w) =>
            [w.id, w.text, w.utterance, w.voice, Boolean(w.isOut), Boolean(w.isDeleted)]),
        marks: [...marks.values()].map(({ id, first, verdict, kind, units, times, changes }) =>
            [id, first, verdict, changes.kind ?? kind, units, times, { ...changes, kind: null }]),
        patient: [...patientVoices].sort(),
    };
}"""


def first_line_left_out(draft):
    words = (replace(word, left_out=word.utterance == 0) for word in draft.words)
    return replace(draft, words=tuple(words))


def played(transcript):
    def word(id_):
        each, voice = transcript.words[id_], transcript.voices[id_]
        is_out, is_deleted = id_ in transcript.left_out, id_ in transcript.deleted
        return [id_, each.text, each.utterance, voice, is_out, is_deleted]

    def mark(id_):
        each = transcript.marks[id_]
        units, span = (each.drafted.units, each.drafted.span) if each.drafted else (1, None)
        times = [span.start_ms, span.end_ms] if span else []
        return [
            id_,
            each.first,
            each.verdict,
            each.kind,
            units,
            times,
            each.changes | {"kind": None},
        ]

    return {
        "words": [word(id_) for id_ in transcript.order],
        "marks": [mark(id_) for id_ in transcript.marks],
        "patient": sorted(transcript.patient_voices),
    }


def test_both_players_make_the_same_of_any_log(page):
    page.evaluate(LOAD, (CHECKOUT / "static/js/review/edited_transcript.js").read_text())
    drafts = st.sampled_from([conversation(), first_line_left_out(conversation())]) | typed_drafts()

    @settings(
        derandomize=True,
        max_examples=120,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(editors(drafts, most=8))
    def agree(editor):
        sent = json.dumps([draft_of(editor.transcript.base), editor.log])
        assert page.evaluate(PLAY, sent) == played(editor.transcript)

    agree()
