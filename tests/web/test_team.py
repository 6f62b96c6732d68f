from datetime import UTC, datetime
from pathlib import Path

from django.urls import reverse
from django.utils import timezone

from ml.options import EngineName, ModelSet, Options
from tests.clinic import PASSWORD, make_patient, signed_in
from tests.web.pages import text_of
from webapp.accounts.models import OneTimeLink, User
from webapp.analysis.options import options_for

SETTINGS = {
    "name": "Renamed",
    "time_zone": "Pacific/Auckland",
    "model_set": "full",
    "word_for_patient": "patient",
    "word_for_stutter": "stutter",
}


def invite(client, email="New@north.example", role="coordinator"):
    return client.post("/team/", {"email": email, "role": role}).context["url"]


def test_an_invited_person_joins_once_with_the_given_role_and_address(team, as_admin, client):
    link = invite(as_admin)
    form = {"name": "Test Newcomer", "password": PASSWORD, "email": "x@x.example", "role": "admin"}
    client.post(link, form)
    member = User.objects.get(name="Test Newcomer")
    assert (member.clinic, member.role) == (team.clinic, "coordinator")
    assert member.email == "new@north.example"
    assert client.get(link).status_code == 404


def test_an_admin_revokes_an_invitation(as_admin, client):
    link = invite(as_admin)
    as_admin.post(reverse("revoke_invitation", args=[OneTimeLink.objects.get().pk]))
    assert client.get(link).status_code == 404


def test_a_member_is_not_invited_twice(team, as_admin):
    page = as_admin.post("/team/", {"email": team.clinician.email.upper(), "role": "admin"})
    assert "already listed" in text_of(page)


def test_removing_a_member_ends_their_access_at_once(team, as_admin, as_clinician):
    as_admin.post(reverse("membership", args=[team.clinician.pk]), {"role": "clinician"})
    assert as_clinician.get("/patients/").status_code == 302


def test_a_former_admins_links_stop_working(team, as_admin, client):
    place = reverse("membership", args=[team.clinician.pk])
    as_admin.post(place, {"role": "admin", "is_active": "on"})
    link = invite(signed_in(team.clinician), role="admin")
    as_admin.post(place, {"role": "clinician", "is_active": "on"})
    assert client.get(link).status_code == 404


def test_an_admin_cannot_leave_the_clinic_without_one(team, as_admin):
    own = reverse("membership", args=[team.admin.pk])
    assert as_admin.post(own, {"role": "coordinator"}).status_code == 404


def test_an_admin_gives_a_member_a_reset_link(team, as_admin, client):
    link = as_admin.post(reverse("issue_reset_link", args=[team.clinician.pk])).context["url"]
    client.post(link, {"password": "orchard window compass"})
    team.clinician.refresh_from_db()
    assert team.clinician.check_password("orchard window compass")


def test_a_new_session_is_dated_in_the_clinics_time_zone(team, as_admin, monkeypatch):
    as_admin.post("/settings/", SETTINGS)
    evening = datetime(2024, 6, 1, 20, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: evening)
    page = as_admin.get(reverse("add_session", args=[make_patient(team).pk]))
    assert 'value="2024-06-02"' in page.text


def test_the_admins_choice_of_models_reaches_the_engine(team, as_admin):
    for chosen in ModelSet:
        as_admin.post("/settings/", {**SETTINGS, "model_set": chosen.value})
        team.clinic.refresh_from_db()
        assert options_for(team.clinic) == Options(models=chosen.folder)


def test_the_servers_own_models_and_engine_come_first(team, settings):
    settings.HEARKEN_MODELS = "/models/own"
    settings.HEARKEN_ENGINE, settings.HEARKEN_VOSK_MODEL = EngineName.VOSK, "small"
    assert options_for(team.clinic) == Options(Path("/models/own"), EngineName.VOSK, "small")
