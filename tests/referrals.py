"""Builders of made-up referrals."""

import tempfile
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.test import Client
from django.utils import timezone

from tests.media import babble, write_media
from webapp.analysis import drafts
from webapp.jobs import lifecycle
from webapp.jobs.models import Source
from webapp.patients.consent import give_by_link
from webapp.portal.uploads import PART_BYTES
from webapp.recordings.models import Sample
from webapp.triage import intake, inviting, wordings
from webapp.triage.models import Referral
from webapp.triage.questions import STEPS

AGREED = {"care": "on", "training": "no", "given_by": "A Parent", "version": 1}


def born(years):
    return timezone.localdate() - timedelta(days=round(365.25 * years) + 30)


def answers(name="Test Child", years=4, **changes):
    """What a family types, for every step at once."""
    return {
        "speaker": "child",
        "name": name,
        "email": "parent@home.example",
        "phone": "",
        "birth_date": born(years),
        "sex": "female",
        "languages": "English",
        "onset": "early",
        "was_sudden": "no",
        "course": "recent",
        "family_history": "no",
        "weaker_skills": "no",
        "neurological_signs": "no",
        "serious_distress": "no",
        "concern": "little",
        "impact": "little",
        "remarks": "",
        **changes,
    }


def make_referral(team, name="Test Child", *, days_ago=0, **changes):
    """The link of a referral whose questions have been answered."""
    link = inviting.invite(team.clinic, name=name, by=team.coordinator)
    give_by_link(link.patient, wordings.wording_of(team.clinic), by="A Parent", to_training=False)
    given = answers(name, **changes) | {"languages": ["English"]}
    for step, form in STEPS.items():
        intake.answer(link.referral, step, {field: given[field] for field in form.base_fields})
    then = timezone.now() - timedelta(days=days_ago)
    Referral.objects.filter(pk=link.referral_id).update(received_at=then, waiting_since=then)
    link.refresh_from_db()
    return link


def sound_file(samples=None, name="take.wav", **options):
    """Different bytes each time, unless the samples are given."""
    samples = babble(2, seed=uuid4().int % 2**32) if samples is None else samples
    with tempfile.TemporaryDirectory() as folder:
        return write_media(Path(folder, name), samples, **options).read_bytes()


def send_part(url, key, content, offset):
    return Client().post(
        f"{url}?key={key}&size={len(content)}&offset={offset}",
        content[offset : offset + PART_BYTES],
        content_type="application/octet-stream",
    )


def send(link, content=None, activity="play", key=None):
    """The answer to the last part, or to the first that is refused."""
    content, key = content or sound_file(), key or uuid4().hex
    for offset in range(0, len(content), PART_BYTES):
        answer = send_part(link.url("family_upload", activity), key, content, offset)
        if answer.status_code != 200:
            break
    return answer


def send_and_analyse(link, analysis):
    """With no analysis, the job fails."""
    assert "url" in send(link).json()
    claim = lifecycle.claim_next(Source.RECORDING, "test")
    sample = Sample.objects.get(job=claim.job_id)
    if analysis:
        drafts.store(claim, sample, analysis)
    else:
        lifecycle.fail(claim, "No speech was found.")
    return sample
