import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openapi_spec_validator import validate

from ml.formats.exports import FORMATS
from ml.types import Kind
from tests.clinic import (
    make_draft,
    make_patient,
    reject_event,
    sign,
    speech,
    token_of,
    with_token,
)
from tests.media import babble, write_media
from tests.web.access_rules.api import CALLS
from tests.web.pages import text_of
from webapp.analysis import drafts
from webapp.api import service
from webapp.api.models import Token
from webapp.jobs import lifecycle
from webapp.patients import consent
from webapp.recordings.models import Sample
from webapp.review import ratings

API = "/api/v1"


@pytest.fixture
def program(team):
    return with_token(token_of(team.clinician))


def post(program, path, **body):
    return program.post(API + path, body, content_type="application/json")


def submit(program, session_id, **fields):
    return program.post(f"{API}/sessions/{session_id}/samples", {"task": "conversation", **fields})


def result_of(program, sample):
    return program.get(f"{API}/samples/{sample.pk}").json()["result"]


def test_a_member_makes_a_token_that_is_shown_once_and_stored_as_a_hash(as_clinician):
    fields = {"name": "Records system", "may_write": "read", "days": 90}
    secret = as_clinician.post("/api-tokens/", fields).context["secret"]
    assert with_token(secret).get(f"{API}/patients").status_code == 200
    assert post(with_token(secret), "/patients", name="Test Child").status_code == 403
    assert secret not in as_clinician.get("/api-tokens/").text + str(Token.objects.values())
    assert Token.objects.get().last_used_on


def test_a_program_submits_a_recording_and_fetches_its_draft(program, tmp_path):
    details = {"name": "Zoë Test", "birth_date": "2020-03-01", "languages": ["English"]}
    patient = post(program, "/patients", **details).json()
    assert program.get(f"{API}/patients", {"q": "zoe"}).json() == {"items": [patient], "count": 1}
    session = post(program, f"/patients/{patient['id']}/sessions", date="2024-06-01").json()
    sound = write_media(tmp_path / "visit.wav", babble(2)).read_bytes()
    answer = submit(program, session["id"], file=SimpleUploadedFile("visit.wav", sound), people=1)
    assert answer.status_code == 202
    assert (answer.json()["state"], answer.json()["result"]) == ("queued", None)

    sample = Sample.objects.get(pk=answer.json()["id"], people=1)
    assert sample.original.read() == sound
    assert program.get(f"{API}/samples/{sample.pk}/data/json").status_code == 409
    drafts.store(lifecycle.claim_next("recording", "test"), sample, speech(400, repeated=40))
    result = result_of(program, sample)
    assert (result["status"], result["signature"]) == ("draft", None)
    assert (result["measures"]["percent_ss"], result["severity"]["range"]) == (10, "above")
    data = json.loads(program.get(f"{API}/samples/{sample.pk}/data/json").getvalue())
    assert (data["status"], data["measures"]) == ("draft", result["measures"])

    again = submit(program, session["id"], file=SimpleUploadedFile("copy.wav", sound))
    assert (again.status_code, again.json()["sample_id"]) == (409, str(sample.pk))


def test_what_was_not_measured_is_null_and_a_withheld_range_says_why(program, session):
    sample = make_draft(session, speech(3, measured_kinds=frozenset({Kind.WORD_REPETITION})))
    result = result_of(program, sample)
    assert result["measures"]["counts"]["block"] is None
    assert result["measures"]["counts"]["word_repetition"] == 0
    assert result["severity"]["range"] is None
    assert result["severity"]["withheld"][0]["code"] == "too_few_syllables"


def test_a_result_is_signed_only_once_it_is_and_a_blind_rater_gets_none(team, program, session):
    sample = make_draft(session, speech(10, repeated=2), seconds=1)
    reject_event(sample)
    assert result_of(program, sample)["status"] == "draft"
    ratings.ask(sign(sample, narrative="Secretnote"), team.admin)
    signed = result_of(program, sample)
    assert (signed["status"], signed["signature"]["by"]) == ("signed", "Test clinician")
    assert signed["measures"]["percent_ss"] == pytest.approx(100 / 11)

    rater = with_token(token_of(team.admin))
    assert rater.get(f"{API}/sessions/{session.pk}").json()["pooled"] == []
    assert result_of(rater, sample) is None
    assert rater.get(f"{API}/samples/{sample.pk}/data/json").status_code == 409


def test_pooled_figures_are_a_draft_until_every_sample_is_signed(program, session):
    sign(make_draft(session, speech(10, repeated=1)))
    make_draft(session, speech(30, repeated=1), text="another")
    (pooled,) = program.get(f"{API}/sessions/{session.pk}").json()["pooled"]
    assert (pooled["status"], pooled["measures"]["percent_ss"]) == ("draft", 5)


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({}, "name"),
        ({"name": " "}, "name"),
        ({"name": "a\0b"}, "name"),
        ({"name": "Test", "birth_date": "03/04/2020"}, "birth_date"),
        ({"name": "Test", "birthdate": "2020-04-03"}, "birthdate"),
        ({"name": "Test", "languages": [1]}, "languages"),
    ],
)
def test_bad_details_are_refused_by_name(program, details, field):
    answer = post(program, "/patients", **details)
    assert (answer.status_code, answer.json()["faults"][0]["field"]) == (422, field)


def test_what_cannot_be_analysed_is_refused_with_its_cause(program, session):
    for fields in (
        {},
        {"file": SimpleUploadedFile("a.wav", b"\0\1" * 500)},
        {"text": "the ball", "task": "singing"},
        {"text": "the ball", "people": 9},
        {"text": "the ball", "passage_text": "the ball is not for a conversation"},
    ):
        assert submit(program, session.pk, **fields).status_code == 422, fields
    assert not Sample.objects.exists()


@pytest.mark.parametrize("body", ["", "{", "[" * 100_000, '{"name": "\\ud800"}', "[]"], ids=len)
def test_a_body_that_is_not_the_right_json_is_refused(program, body):
    answer = program.post(f"{API}/patients", body, content_type="application/json")
    assert answer.status_code in (400, 422)
    assert answer.json()["detail"]


@pytest.mark.parametrize("query", ["limit=0", "limit=9999", f"offset={10**30}", "q=%00"])
def test_a_list_refuses_or_bounds_what_is_out_of_range(team, program, query):
    make_patient(team)
    answer = program.get(f"{API}/patients?{query}")
    assert answer.status_code == 422 or len(answer.json()["items"]) <= 1


def test_no_sample_is_taken_after_consent_to_recording_is_withdrawn(team, program, session):
    consent.withdraw(session.patient, ["recording"], by=team.clinician)
    assert "withdrawn" in submit(program, session.pk, text="the ball").json()["detail"]


def test_a_token_that_calls_too_often_waits_and_others_do_not(team, program, monkeypatch):
    monkeypatch.setattr(service.api.throttle, "num_requests", 2)
    answers = [program.get(f"{API}/patients") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert int(answers[-1]["Retry-After"]) > 0
    assert with_token(token_of(team.admin)).get(f"{API}/patients").status_code == 200


@pytest.mark.parametrize("path", ["/samples/12", "/samples/12/data/json", "/patient", "/"])
def test_a_malformed_id_or_an_unknown_route_is_refused_in_json(program, path):
    for answer in (program.get(API + path), post(program, path)):
        assert answer.status_code == 404
        assert "no such route" in answer.json()["detail"]


def test_the_openapi_document_has_the_status_and_type_of_each_answer(program, session, settings):
    sample = make_draft(session, speech(3, repeated=1), seconds=1)
    audio, samples = f"{API}/samples/{sample.pk}/audio", f"{API}/sessions/{session.pk}/samples"
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    answers = [
        program.post(f"{API}/patients", "{", content_type="application/json"),
        post(program, "/patients", name="Test " * 400),
        program.post(samples, {"task": "conversation", "text": "the ball " * 400}),
        program.get(audio),
        program.get(audio, headers={"Range": "bytes=0-9"}),
        program.get(audio, headers={"Range": "bytes=999999999-"}),
        *(program.get(f"{API}/samples/{sample.pk}/data/{name}") for name in FORMATS),
    ]
    assert {answer.status_code for answer in answers} == {200, 206, 400, 413, 416}
    paths = program.get(reverse("api_openapi")).json()["paths"]
    for answer in answers:
        path = "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", answer.resolver_match.route)
        operation = paths[path][answer.request["REQUEST_METHOD"].lower()]
        types = operation["responses"][str(answer.status_code)]["content"]
        assert answer["Content-Type"].partition(";")[0] in types or not answer.getvalue()


def test_the_openapi_document_is_valid_and_its_page_has_every_route(client, db):
    document = client.get(reverse("api_openapi")).json()
    validate(document)
    assert len(document["paths"]) == len(CALLS)
    page = client.get(reverse("api_reference"))
    assert all(path in text_of(page) for path in document["paths"])
    assert "<script" not in page.text
