import json
import re
from xml.etree import ElementTree

import pytest
from django.urls import reverse
from fhirclient.models.bundle import Bundle
from fhirclient.models.fhirabstractbase import FHIRValidationError

from tests.assessments import WRITTEN, assessed_session
from tests.clinic import make_draft, sign, sign_assessment, speech, token_of, with_token


@pytest.fixture
def fetch(team):
    program = with_token(token_of(team.clinician, may_write=False))
    return lambda session: program.get(reverse("api_assessment_fhir", args=[session.pk]))


def validated(answer):
    """The library checks names, types and cardinality. The rest are R4's rules for a document."""
    assert answer["Content-Type"] == "application/fhir+json"
    given = answer.json()
    bundle = Bundle(given, strict=True)
    assert bundle.as_json() == given
    assert (bundle.type, bundle.entry[0].resource.resource_type) == ("document", "Composition")
    assert all([bundle.identifier.system, bundle.identifier.value, bundle.timestamp])
    addresses = [entry.fullUrl for entry in bundle.entry]
    assert len(set(addresses)) == len(addresses)
    assert set(re.findall(r'"reference": "(.*?)"', answer.text)) == set(addresses[1:])
    for part in [bundle.entry[0].resource, *bundle.entry[0].resource.section]:
        div = ElementTree.fromstring(part.text.div)
        assert div.tag == "{http://www.w3.org/1999/xhtml}div"
        assert "".join(div.itertext()).strip()
    return [entry.resource for entry in bundle.entry]


def test_a_signed_assessment_is_a_valid_r4_document(team, fetch, as_clinician):
    session = assessed_session(team)
    sign_assessment(session, **WRITTEN | {"impact": "<script>\x01 & more"})
    composition, patient, *others = validated(answer := fetch(session))
    assert composition.status == "final"
    assert (patient.name[0].text, patient.birthDate.isostring) == ("Test Child", "2020-03-01")
    percents = [each.valueQuantity.value for each in others if getattr(each, "valueQuantity", 0)]
    assert percents == [5.0, 2.0, 4.5]
    assert set(re.findall(r'"system": "(.*?)"', answer.text)) == {
        "urn:ietf:rfc:3986",
        "http://unitsofmeasure.org",
    }
    assert "<script>" not in answer.text
    assert as_clinician.get(reverse("session_fhir", args=[session.pk])).content == answer.content
    broken = json.loads(answer.text.replace('"attester"', '"attestor"'))
    with pytest.raises(FHIRValidationError):
        Bundle(broken, strict=True)


def test_a_new_version_says_which_it_replaces(session, fetch):
    sign_assessment(session, narrative="First")
    first = fetch(session).json()["identifier"]
    sign_assessment(session, narrative="Second", amendment_reason="Test reason")
    composition = validated(fetch(session))[0]
    assert composition.status == "amended"
    assert composition.relatesTo[0].targetIdentifier.as_json() == first


def test_a_count_that_was_not_measured_has_no_value(session, fetch):
    sign(make_draft(session, speech(0)), narrative="Did not speak")
    count = validated(fetch(session))[-1]
    assert (count.valueQuantity, count.dataAbsentReason.text) == (None, "not measured")


def test_a_draft_is_never_given_as_fhir(session, fetch, as_clinician):
    sign(make_draft(session, speech(10)))
    assert fetch(session).status_code == 409
    assert as_clinician.get(reverse("session_fhir", args=[session.pk])).status_code == 302
