"""What the desk is told: the draft once, then the log and what the server makes of it."""

from functools import partial
from typing import Any

from django.template.loader import render_to_string

from ml.counting.message import event_class, syllables_of
from ml.counting.voices import needs_confirming
from ml.editing.transcript import Base
from ml.listening.coverage import passed_over
from ml.measures import as_checked, unpack
from ml.text.lexicon import FILLERS
from ml.types import Span, Word
from webapp.analysis.results import Summary, severity_of
from webapp.analysis.transcript import shown_events
from webapp.review.editing import Revision, unchanged_signature
from webapp.review.models import Review, SignOff

Json = dict[str, Any]

# About one word in ten of a clinic's recording: few enough that each can be looked at.
DOUBTFUL_BELOW = 0.35


def draft_of(base: Base) -> Json:
    """Words are rows and not objects, which halves the page for a long sample."""
    spans = base.analysis.utterance_spans
    return {
        "patient": base.patient,
        "voices": sorted(base.choices),
        "words": [
            [
                word.text,
                word.utterance,
                base.voices[id_],
                syllables_of(word),
                *_times(word.span),
            ]
            for id_, word in base.words.items()
        ],
        "doubtful": {id_: word.text for id_, word in base.words.items() if _is_doubtful(word)},
        "leftOut": sorted(base.left_out),
        "lineStarts": {number: span.start_ms for number, span in spans.items()},
        "events": [
            {
                "id": id_,
                "verdict": mark.verdict,
                "first": mark.first,
                "kind": event.kind,
                "units": event.units,
                "syllable": event.syllable,
                "judgement": event.judgement,
                "tension": event.tension,
                "behaviours": event.behaviours,
                "confidence": event.confidence,
                "times": _times(event.span),
            }
            for id_, mark in base.marks.items()
            if (event := mark.drafted)
        ],
    }


def news_of(revision: Revision, after: int) -> Json:
    """The log past its first `after` edits, and all that only Python works out."""
    review, transcript, resolved = revision.review, revision.transcript, revision.resolved
    analysis, ids = resolved.analysis, resolved.word_ids
    summary = _summary(revision)
    shown_all = shown_events(analysis, partial(event_class, analysis))
    return {
        "log": _log(review, after),
        "refused": revision.refused,
        "readings": {
            id_: [
                shown.group,
                shown.event.units,
                [ids[index] for index in shown.words or [shown.anchor]],
                *_times(shown.event.span),
            ]
            for id_, shown in zip(resolved.event_ids, shown_all, strict=True)
        },
        "passedOver": stretches(passed_over(analysis)),
        "dropped": sorted(resolved.dropped),
        "syllables": {id_: syllables_of(transcript.words[id_]) for id_ in transcript.rewritten},
        "totals": render_to_string("review/parts/totals.html", {"summary": summary}),
        "isSetAside": review.rater_id is None and review.edit_count > 0 and not review.is_working,
    }


def stretches(spans: list[Span]) -> list[Json]:
    return [{"start": span.start_ms, "end": span.end_ms} for span in spans]


def _is_doubtful(word: Word) -> bool:
    if word.confidence is None or word.is_fragment or word.inferred:
        return False
    return word.confidence < DOUBTFUL_BELOW and word.text.lower() not in FILLERS


def _summary(revision: Revision) -> Summary:
    """Until an amendment has an edit, its totals are those that were signed."""
    review, analysis, measures = revision.review, revision.resolved.analysis, revision.measures
    if signed := unchanged_signature(review):
        measures = unpack(signed.sums, count_word_repetitions=measures.count_word_repetitions)
    elif measures.percent_ss_draft_interval and (
        review.is_unmarked or SignOff.objects.filter(review=review.pk).exists()
    ):
        measures = as_checked(measures)
    codes = [warning.code for warning in analysis.warnings]
    confirmed = not needs_confirming(analysis)
    return Summary(
        measures, severity_of(measures, review.sample.session, codes, voices_confirmed=confirmed)
    )


def _log(review: Review, after: int) -> list[Json]:
    if review.edit_count <= after:
        return []
    rows = review.edits.filter(number__gt=after, number__lte=review.edit_count)
    return [{**edit, "by": by} for edit, by in rows.values_list("edit", "by")]


def _times(span: Span | None) -> list[int]:
    return [span.start_ms, span.end_ms] if span else []
