"""A stuttering report as a PDF."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from ml.report import fonts, tables, transcript, wording
from ml.report.content import Report, Signature, Speech
from ml.report.typesetting import typeset
from ml.severity import THRESHOLD_PERCENT_SS

_TERMS = (
    "%SS is the percentage of syllables that were stuttered. Repeated sounds, syllables and short "
    "words, prolongations (held sounds), blocks (stoppages) and broken words are stutter-like. "
    "Repeated phrases, interjections such as “um” and revisions are typical of all speakers. "
    "Weighted SLD counts stutter-like disfluencies per 100 syllables, and gives more weight to "
    "longer repetitions, prolongations and blocks. A repetition's units are its extra productions."
)
_LIMITS = (
    "A 95% interval (Wilson's) allows for the size of the sample, and not for errors of counting "
    f"or for change from day to day. The threshold of {THRESHOLD_PERCENT_SS:g} %SS comes from "
    f"preschool children's conversation. {wording.NO_DIAGNOSIS}"
)


def write_pdf(report: Report) -> bytes:
    return typeset("report.typ", _data(report), dict(report.facts).get("Languages", ""))


def _data(report: Report) -> dict[str, Any]:
    samples = report.samples
    return {
        "title": report.title,
        "clinic": report.clinic,
        "subject": report.subject,
        "born": wording.day(report.born) if report.born else "",
        "printed": wording.day(report.printed),
        "is_signed": report.is_signed,
        "is_synthetic": report.is_synthetic,
        "facts": report.facts,
        "notices": list(_notices(report)),
        "sections": [tables.laid_out(section) for section in report.sections],
        "remarks": list(wording.remarks(report)),
        "chart": report.chart.replace('font-family="', f'font-family="{fonts.FAMILY}, ', 1),
        "chart_notes": report.chart_notes,
        "assessments": [
            _assessment(sample.title, signature)
            for sample in samples
            if (signature := sample.signature)
            and (signature.level or signature.narrative or signature.impact_scores)
        ],
        "method": [_how_counted(report), _TERMS, _LIMITS],
        "models": _models(samples),
        "signatures": [_signature(sample) for sample in samples],
        "legend": transcript.LEGEND,
        "transcripts": [
            {"title": sample.title, "lines": transcript.marked_lines(sample)}
            for sample in (samples if report.with_transcript else ())
        ],
    }


def _notices(report: Report) -> Iterator[str]:
    if not report.is_signed:
        which = "every count here" if any(s.signature for s in report.samples) else "this count"
        yield f"DRAFT. A clinician has not signed {which}. Do not base a decision on it."
    if report.is_synthetic:
        yield f"SYNTHETIC DEMO. {wording.SYNTHETIC}"


def _assessment(title: str, signature: Signature) -> dict[str, Any]:
    return {
        "title": title,
        "facts": [
            *([("Level", signature.level)] * bool(signature.level)),
            *signature.impact_scores,
        ],
        "paragraphs": [
            {"text": line, "is_rtl": _is_right_to_left(line)}
            for line in signature.narrative.splitlines()
            if line.strip()
        ],
    }


def _is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _how_counted(report: Report) -> str:
    sources = sorted({"a recording" if s.is_recording else "a transcript" for s in report.samples})
    checked = (
        "A clinician then reviewed it, could correct any word or event, and signed the result."
        if report.is_signed
        else "Such drafts have errors, which a clinician corrects before signing."
    )
    return (
        f"The Hearken software drafted each count from {' or '.join(sources)} of the speech. "
        f"{checked} Only the speaker taken as the patient is counted, and only the intended "
        "message: fillers and extra productions add no syllables."
    ) + "".join(f" {sentence}" for sentence in _how_checked(report.samples))


def _how_checked(samples: tuple[Speech, ...]) -> Iterator[str]:
    for sample in samples:
        if sample.signature and (checked := sample.signature.how_checked):
            yield f"{sample.title}: {checked}" if len(samples) > 1 else checked


def _models(samples: tuple[Speech, ...]) -> str:
    used = (f"{part} {name}" for s in samples for part, name in s.analysis.models.items())
    return "; ".join(dict.fromkeys(used))


def _signature(sample: Speech) -> dict[str, Any]:
    if not (signature := sample.signature):
        return {"title": sample.title, "name": None, "details": []}
    details = [f"Signed in Hearken on {wording.signed(signature)}."]
    if signature.amendment_reason:
        details.append(f"It replaces version {signature.version - 1}: {signature.amendment_reason}")
    if signature.is_being_amended:
        details.append("An amendment has been begun. This version stands until that is signed.")
    return {"title": sample.title, "name": signature.name, "details": details}
