"""Format 1: responses and grades as JSON, for the command line and the database alike."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ml.grading.types import (
    Estimate,
    Feedback,
    FeedbackKind,
    Grade,
    Level,
    Part,
    ReferralReason,
    Response,
    SpeechFlow,
    SpokenWord,
)
from ml.types import Notice, Span

FORMAT = 1

Json = Mapping[str, Any]


def response_to_dict(response: Response) -> dict[str, Any]:
    return {
        "on_topic": response.on_topic,
        "scores": _scores_to_dict(response.scores),
        "feedback": [
            {
                "kind": each.kind.value,
                "word": each.word,
                "text": response.words[each.word].text,
                **_times(each.span),
                "message": each.message,
                "suggestion": each.suggestion,
                "confidence": each.confidence,
            }
            for each in response.feedback
        ],
        "referrals": [each.value for each in response.referrals],
        "read_aloud": response.read_aloud,
        "stutters": response.stutters,
        "duration_ms": response.duration_ms,
        "flow": response.flow and asdict(response.flow),
        "words": [
            {
                "text": word.text,
                **_times(word.span),
                "confidence": word.confidence,
                "set_aside": word.set_aside,
            }
            for word in response.words
        ],
        "warnings": [asdict(notice) for notice in response.warnings],
        "models": dict(response.models),
    }


def response_from_dict(data: Json) -> Response:
    return Response(
        words=tuple(
            SpokenWord(word["text"], _span(word), word["confidence"], word["set_aside"])
            for word in data["words"]
        ),
        scores=_scores(data["scores"]),
        on_topic=data["on_topic"],
        feedback=tuple(
            Feedback(
                FeedbackKind(each["kind"]),
                each["word"],
                each["message"],
                _span(each),
                each["suggestion"],
                each["confidence"],
            )
            for each in data["feedback"]
        ),
        referrals=tuple(map(ReferralReason, data["referrals"])),
        read_aloud=data["read_aloud"],
        stutters=data["stutters"],
        duration_ms=data["duration_ms"],
        warnings=tuple(Notice(**notice) for notice in data["warnings"]),
        models=dict(data["models"]),
        # Version 0.2.0 did not store it.
        flow=SpeechFlow(**data["flow"]) if data.get("flow") else None,
    )


def grade_to_dict(grade: Grade) -> dict[str, Any]:
    level = grade.level
    return {
        "level": level and {**asdict(level), "interval": [round(x, 2) for x in level.interval]},
        "refer": grade.refer,
        "referrals": [each.value for each in grade.referrals],
        "scores": _scores_to_dict(grade.scores),
        "words": grade.words,
    }


def grade_from_dict(data: Json) -> Grade:
    level = data["level"]
    return Grade(
        level=level and Level(level["value"], level["sd"], level["cefr"]),
        scores=_scores(data["scores"]),
        referrals=tuple(map(ReferralReason, data["referrals"])),
        words=data["words"],
    )


def _scores_to_dict(scores: Mapping[Part, Estimate] | None) -> dict[str, Any] | None:
    return None if scores is None else {part.value: asdict(each) for part, each in scores.items()}


def _scores(data: Json | None) -> dict[Part, Estimate] | None:
    return None if data is None else {Part(name): Estimate(**each) for name, each in data.items()}


def _times(span: Span | None) -> dict[str, int | None]:
    return {"start_ms": span.start_ms if span else None, "end_ms": span.end_ms if span else None}


def _span(data: Json) -> Span | None:
    return None if data["start_ms"] is None else Span(data["start_ms"], data["end_ms"])
