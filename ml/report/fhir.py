"""A signed assessment as a FHIR R4 document.

Its concepts are named in text alone: a code that a receiver would misread is worse than none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from ml.measures import wilson_interval
from ml.report import wording
from ml.report.content import Report
from ml.report.document import Block, Document, Facts, Heading, Paragraph, writable
from ml.report.readers import Reader, document_for
from ml.report.xhtml import write_xhtml
from ml.terms import using, worded

Json = dict[str, Any]

MEDIA_TYPE = "application/fhir+json"
_URI = "urn:ietf:rfc:3986"
_UCUM = "http://unitsofmeasure.org"
_PERCENT_SS = "Percentage of syllables stuttered"


@dataclass(frozen=True, slots=True)
class RecordIds:
    version: UUID
    # The same for every version.
    assessment: UUID
    patient: UUID
    signer: UUID
    clinic: UUID
    replaces: UUID | None = None


def bundle(report: Report, ids: RecordIds, address: str = "") -> Json:
    (signature,) = report.signatures
    status = "amended" if ids.replaces else "final"
    common = {
        "resourceType": "Observation",
        "status": status,
        "subject": _reference(ids.patient),
    }
    with using(report.terms):
        observations = {
            uuid5(ids.version, f"observation {number}"): common | each
            for number, each in enumerate(_observations(report))
        }
    resources = {
        uuid5(ids.version, "composition"): _composition(report, ids, status, list(observations)),
        ids.patient: _patient(report, ids),
        ids.signer: {
            "resourceType": "Practitioner",
            "name": [{"text": signature.name}],
            "qualification": [{"code": {"text": signature.title}}] * bool(signature.title),
        },
        ids.clinic: {
            "resourceType": "Organization",
            "name": report.clinic,
            "address": [{"text": address}] * bool(address),
        },
        **observations,
    }
    return _tidied(
        {
            "resourceType": "Bundle",
            "type": "document",
            "identifier": _identifier(ids.version),
            "timestamp": signature.at.isoformat(),
            "entry": [{"fullUrl": key.urn, "resource": each} for key, each in resources.items()],
        }
    )


def _composition(report: Report, ids: RecordIds, status: str, observations: list[UUID]) -> Json:
    document, (signature,) = document_for(Reader.COLLEAGUE, report), report.signatures
    signed_at, signer = signature.at.isoformat(), _reference(ids.signer)
    student = [{"display": signature.student}] if signature.student else []
    replaced = [ids.replaces] if ids.replaces else []
    opening: list[Block] = [*map(Paragraph, document.notices), Facts(document.facts)]
    return {
        "resourceType": "Composition",
        "text": _narrative(opening),
        "identifier": _identifier(ids.assessment),
        "status": status,
        "type": {"text": "Speech fluency assessment"},
        "subject": _reference(ids.patient),
        "date": signed_at,
        "author": [*student, signer],
        "title": report.title,
        "attester": [{"mode": "legal", "time": signed_at, "party": signer}],
        "custodian": _reference(ids.clinic),
        "relatesTo": [
            {"code": "replaces", "targetIdentifier": _identifier(id_)} for id_ in replaced
        ],
        "event": [{"period": {"start": str(report.day), "end": str(report.day)}}],
        "section": [
            {
                "title": title,
                "text": _narrative(blocks),
                "entry": [_reference(each) for each in observations if title == "Findings"],
            }
            for title, blocks in _sections(document).items()
        ],
    }


def _sections(document: Document) -> dict[str, list[Block]]:
    sections: dict[str, list[Block]] = {}
    blocks: list[Block] = []
    for block in document.blocks:
        if isinstance(block, Heading) and block.level == 1:
            blocks = sections.setdefault(block.text, [])
        else:
            blocks.append(block)
    return sections


def _patient(report: Report, ids: RecordIds) -> Json:
    number = {"value": report.record_number, "assigner": _reference(ids.clinic)}
    return {
        "resourceType": "Patient",
        "identifier": [_identifier(ids.patient), *([number] if report.record_number else [])],
        "name": [{"text": report.subject}],
        "birthDate": report.born and str(report.born),
    }


def _observations(report: Report) -> Iterator[Json]:
    day = {"effectiveDateTime": str(report.day)}
    for judgement in report.judgements:
        if judgement.level:
            level = {"text": judgement.level}
            yield day | {
                "code": {"text": worded("Level of stuttering")},
                "valueCodeableConcept": level,
            }
    for each in report.figures:
        found, method = each.measures, "Drafted by software and signed by a clinician."
        count = _count(found.stuttered_syllables, found.syllables)
        yield day | count | _named(each.title, f"{method} {wording.rule(found)}")
    for tap in report.tap_totals:
        count = _count(tap.stuttered_syllables, tap.syllables)
        yield day | count | _named(tap.task, f"Counted live. {wording.rule(tap)}")


def _named(task: str, method: str) -> Json:
    return {"code": {"text": f"{worded(_PERCENT_SS)}: {task.lower()}"}, "method": {"text": method}}


def _count(stuttered: int, syllables: int) -> Json:
    if not syllables:
        return {"dataAbsentReason": {"text": wording.NOT_MEASURED}}
    low, high = map(_percent, wilson_interval(stuttered, syllables))
    return {
        "valueQuantity": _percent(100 * stuttered / syllables),
        "component": [
            {"code": {"text": "Syllables"}, "valueInteger": syllables},
            {"code": {"text": worded("Stuttered syllables")}, "valueInteger": stuttered},
            {"code": {"text": "95% interval"}, "valueRange": {"low": low, "high": high}},
        ],
    }


def _percent(value: float) -> Json:
    return {"value": round(value, 1), "unit": "%", "system": _UCUM, "code": "%"}


def _narrative(blocks: list[Block]) -> Json:
    div = f'<div xmlns="http://www.w3.org/1999/xhtml">{write_xhtml(blocks)}</div>'
    return {"status": "additional", "div": div}


def _identifier(id_: UUID) -> Json:
    return {"system": _URI, "value": id_.urn}


def _reference(id_: UUID) -> Json:
    return {"reference": id_.urn}


def _tidied(node: Any) -> Any:
    """FHIR has no null, no empty list and no control character."""
    if isinstance(node, dict):
        return {key: _tidied(each) for key, each in node.items() if each not in (None, [], "")}
    if isinstance(node, list):
        return [_tidied(each) for each in node]
    return writable(node) if isinstance(node, str) else node
