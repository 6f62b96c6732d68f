import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.urls import resolve, reverse
from django.utils import timezone

from ml.counting.voices import with_voices
from ml.editing.unmarked import plain_words
from ml.types import Event, InputError, Kind
from tests.clinic import (
    confirm_voice,
    make_draft,
    make_session,
    reject_event,
    sign,
    sign_assessment,
    signed_in,
    speech,
    token_of,
    with_token,
)
from tests.review import conversation, edit, heard, mark
from tests.web.access_rules.api import CALLS
from tests.web.pages import text_of
from webapp.audit.models import AuditEntry
from webapp.recordings.models import Sample
from webapp.review import editing, ratings, signing
from webapp.review.models import Review, SignOff


def signed(session, analysis, **fields):
    sample = make_draft(session, analysis, seconds=1, **fields)
    confirm_voice(sample, by=session.clinician)
    return sign(sample)


@pytest.fixture
def version(session):
    """3 stuttered syllables in 212."""
    return signed(session, conversation(20))


def desk_data(rater, sample):
    page = signed_in(rater).get(reverse("second_rating", args=[sample.pk]))
    return json.loads(BeautifulSoup(page.text, "html.parser").find(id="desk-data").text)


def finished(rating, *edits):
    editing.choose_patient(rating, 0, by=rating.rater)
    assert not editing.save_edits(rating, edits, by=rating.rater).refused
    ratings.finish(rating)
    return Review.objects.get(pk=rating.pk)


def test_the_desk_is_sent_the_same_for_stuttered_speech_as_for_fluent(team, session):
    stuttered = conversation()
    fluent = heard("what did you see there | I saw a ball in the sand | um it was so big and")
    kept = [at for at in range(len(stuttered.words)) if at not in (2, 6, 10, 11)]
    slow = {3: 2, 7: 6, 12: 10}
    words = [
        replace(
            word,
            voice=stuttered.words[at].voice,
            speaker=stuttered.words[at].speaker,
            span=stuttered.words[slow.get(at, at)].span.cover(stuttered.words[at].span),
        )
        for word, at in zip(fluent.words, kept, strict=True)
    ]
    fluent = replace(stuttered, words=tuple(words), events=(), suggestions=())
    doubted = replace(stuttered.words[15], confidence=0.1)
    stuttered = replace(stuttered, words=(*stuttered.words[:15], doubted, *stuttered.words[16:]))
    sent = [
        desk_data(team.admin, ratings.ask(signed(session, each, text=text), team.admin).sample)
        for each, text in ((stuttered, "one"), (fluent, "two"))
    ]
    assert sent[0] == sent[1]
    assert (sent[0]["draft"]["events"], sent[0]["news"]["readings"]) == ([], {})
    assert "0 of 12 syllables" in sent[0]["news"]["totals"]


def test_attempts_that_were_only_suggested_are_not_shown_and_an_echo_is():
    suggested = Event(Kind.WORD_REPETITION, 3, extra=(2,))
    echo = Event(Kind.WORD_REPETITION, 1, extra=(0,))
    draft = with_voices(
        heard("go go they they ran", echo, suggestions=[suggested]), [1, 0, 0, 0, 0]
    )
    assert plain_words(draft) == [0, 1, 3, 4]


def test_a_rater_who_changes_nothing_has_found_nothing(team, version):
    found = finished(ratings.ask(version, team.admin)).agreement
    assert (found.second_percent_ss, found.kappa, found.only_first) == (0, 0, 3)
    assert (found.syllables, found.counted_by_one) == (212, 0)


def test_a_rater_who_hears_the_same_agrees_in_full(team, version):
    marks = {"w5": Kind.WORD_REPETITION, "w8": Kind.SOUND_REPETITION, "w11": Kind.PROLONGATION}
    rating = finished(ratings.ask(version, team.admin), *(mark(k, w) for w, k in marks.items()))
    assert (rating.agreement.kappa, rating.agreement.differences) == (1, [])
    assert rating.is_blind


def test_a_blind_rater_is_given_neither_the_result_nor_the_draft(team, version):
    sample = ratings.ask(version, team.admin).sample
    session = sample.session
    pages = [session.get_absolute_url(), session.patient.get_absolute_url(), "/sessions/"]
    files = [
        reverse("sample_data", args=[sample.pk, "json"]),
        reverse("sample_exports", args=[sample.pk]) + "?pdf",
    ]
    for member, sees in ((team.clinician, True), (team.admin, False)):
        client = signed_in(member)
        assert {"1.4" in text_of(client.get(address)) for address in pages} == {sees}
        assert {client.get(address).status_code == 200 for address in files} == {sees}


@pytest.mark.access
def test_no_address_gives_a_blind_rater_the_signed_words_or_figure(team, session, addresses):
    def telling(member):
        browser, program = signed_in(member), with_token(token_of(member))
        seen = set()
        for name, address in addresses.items():
            arguments = resolve(address).kwargs
            own = {key: ids.get(key, value) for key, value in arguments.items()}
            if own != arguments or not arguments:
                page = (program if name in CALLS else browser).get(reverse(name, kwargs=own))
                if re.search(rb"secretword|(?<![\d.])41\.2(?!\d)", page.getvalue()):
                    seen.add(name)
        return seen

    words = "we went down to the sea for a swim and then had some lunch on that rock"
    blocks = [Event(Kind.BLOCK, at) for at in range(10, 17)]
    sample = make_draft(session, heard(words, *blocks), seconds=1)
    retyped = edit("change_word", word="w0", text="secretword", syllables=1)
    editing.save_edits(signing.review_in_hand(sample), [retyped], by=team.clinician)
    ratings.ask(sign(sample), team.admin)
    ids = {
        "sample_id": sample.pk,
        "draft_id": sample.job.draft_id,
        "session_id": session.pk,
        "patient_id": session.patient_id,
    }
    assert telling(team.clinician) >= {"sample", "review", "session", "patient", "sample_data"}
    assert not telling(team.admin)


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("sample", ""),
        ("review", ""),
        ("sign_off", ""),
        ("sample_exports", "?pdf"),
        ("sample_data", "csv"),
        ("api_sample", ""),
        ("session", ""),
        ("export_person", ""),
    ],
)
def test_someone_who_has_opened_the_result_is_not_called_blind(team, version, name, more):
    sample = version.sample
    ids = {"session": sample.session_id, "export_person": sample.session.patient_id}
    arguments = [ids.get(name, sample.pk), *(["csv"] if more == "csv" else [])]
    client = with_token(token_of(team.admin)) if "api" in name else signed_in(team.admin)
    assert client.get(reverse(name, args=arguments) + more.removeprefix("csv")).status_code == 200
    page = text_of(signed_in(team.clinician).get(sample.get_absolute_url()))
    assert "Test admin (has opened it, so not blind)" in page
    rating = finished(ratings.ask(version, team.admin))
    page = text_of(signed_in(team.admin).get(reverse("agreement", args=[sample.pk, rating.pk])))
    assert "Not blind: had opened the result" in page
    assert ", blind," not in page


def test_giving_up_and_being_asked_again_is_still_blind(team, version):
    rating, client = ratings.ask(version, team.admin), signed_in(team.admin)
    client.get(rating.sample.get_absolute_url(), follow=True)
    client.get(reverse("rated_recording", args=[rating.sample_id, rating.pk, "audio"]))
    client.post(reverse("withdraw_second_rating", args=[rating.sample_id, rating.pk]), follow=True)
    assert ratings.ask(version, team.admin).is_blind


def test_nobody_is_called_blind_where_the_trail_does_not_reach(team, version):
    SignOff.objects.update(created_at=timezone.now() - timedelta(days=400))
    signed_in(team.clinician).get(version.sample.get_absolute_url())
    assert AuditEntry.objects.exists()
    assert ratings.ask(version, team.admin).blindness == "unknown"


def test_a_rating_is_compared_with_the_version_that_stands_when_it_is_finished(team, version):
    rating = ratings.ask(version, team.admin)
    reject_event(version.sample, 3)
    sign(version.sample, amendment_reason="Not held.")
    rating = finished(rating)
    assert (rating.rates.version, rating.agreement.only_first) == (2, 2)
    sign(version.sample, amendment_reason="Once more.")
    page = signed_in(team.admin).get(reverse("agreement", args=[rating.sample_id, rating.pk]))
    assert "signed again since. This comparison is with version 2" in text_of(page)


def test_a_rating_needs_the_sound(team, session, version):
    with pytest.raises(InputError, match="no recording"):
        ratings.ask(sign(make_draft(session, speech(5))), team.admin)
    rating = ratings.ask(version, team.admin)
    Sample.objects.update(original="")
    with pytest.raises(InputError, match="no recording"):
        finished(Review.objects.get(pk=rating.pk))


def test_a_later_signed_reports_chart_is_kept_from_a_blind_rater(team, session, version):
    later = make_session(team, session.patient, date=session.date + timedelta(days=30))
    sign(make_draft(later, speech(100)), narrative="Test words")
    ratings.ask(version, team.admin)
    client, address = signed_in(team.admin), reverse("session_exports", args=[later.pk])
    assert client.get(address, {"docx": "", "reader": "family"}).status_code == 200
    refused = client.get(address, {"docx": "", "reader": "colleague"}, follow=True)
    assert refused["Content-Type"].startswith("text/html")
    assert "rating one of their samples blind" in text_of(refused)


def test_a_blind_raters_signature_freezes_the_whole_chart(team, session, version):
    later = make_session(team, session.patient, date=session.date + timedelta(days=30))
    signed(later, speech(100))
    whole = sign_assessment(later, narrative="Test words").stored_report["charts"]
    ratings.ask(version, team.admin)
    again = sign_assessment(later, by=team.admin, amendment_reason="Test", narrative="Other words")
    assert again.stored_report["charts"] == whole != []
