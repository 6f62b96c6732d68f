"""Every URL, as a clinician who is limited to their own caseload. A new one is covered at once."""

import pytest
from bs4 import BeautifulSoup
from django.urls import resolve, reverse

from tests.clinic import make_patient, signed_in, token_of, with_token
from tests.reports import pages_of
from tests.web.access_rules.api import CALLS
from tests.web.test_access import ALLOWED, BY_LINK, answers_to
from webapp.accounts.models import Clinic, User
from webapp.core.people import Holdings
from webapp.inbox.watching import watch_inboxes
from webapp.patients.models import Patient, PatientConsent, Use
from webapp.privacy.erasure import erase

pytestmark = pytest.mark.access

# Lists open on the viewer's own patients, and search shows nothing until it is asked.
QUERIES = ["", "?q=secret&clinician=all&status=all&whose=all", "?q=2024-06-01"]


def limit(team):
    """The clinician led every session and has work waiting, but the patients are the admin's."""
    Clinic.objects.update(own_caseloads_only=True)
    Patient.everything.update(clinician=team.admin)
    Patient.shared_with.through.objects.all().delete()
    # With this consent a sample in the calibration set is open to the whole team.
    PatientConsent.objects.filter(use=Use.TEACHING).delete()


def client_for(user):
    browser, program = signed_in(user), with_token(token_of(user))
    return lambda name: program if name in CALLS else browser


def split(addresses):
    """The addresses that name some record of a patient, and the rest."""
    held = set(Holdings(*Patient.everything.all()).record_ids)
    named, others = {}, {}
    for name, address in addresses.items():
        if name not in BY_LINK:
            (named if held & set(resolve(address).kwargs.values()) else others)[name] = address
    assert len(named) > 60
    return named, others


def statuses(client, addresses):
    return {
        name: [answer.status_code for answer in answers_to(client(name), name, address)]
        for name, address in addresses.items()
    }


@pytest.mark.parametrize("is_supervisor", [False, True])
def test_no_record_of_another_caseload_opens_or_changes(team, addresses, is_supervisor):
    limit(team)
    User.objects.filter(pk=team.clinician.pk).update(is_supervisor=is_supervisor)
    for name, codes in statuses(client_for(team.clinician), split(addresses)[0]).items():
        assert set(codes) <= ({404} if "clinician" in ALLOWED[name] else {403, 404}), name


def test_no_list_count_or_search_shows_that_other_patients_exist(team, addresses):
    def everything_seen():
        watch_inboxes()
        seen = {}
        for name, address in others.items():
            for query in QUERIES:
                page = client(name).get(address + query)
                shown = page.getvalue()
                if page["Content-Type"].startswith("text/html"):
                    soup = BeautifulSoup(shown, "html.parser")
                    shown = soup.get_text(" ").split(), [a.get("href") for a in soup.select("a")]
                elif page["Content-Type"] == "application/pdf":
                    shown = pages_of(shown)
                seen[name, query] = page.status_code, shown
        return seen

    limit(team)
    User.objects.filter(pk=team.clinician.pk).update(is_supervisor=True)
    others = split(addresses)[1]
    # These show a new secret each time, or the time.
    del others["set_up_two_factor"], others["api_tokens"], others["activity"]
    client = client_for(team.clinician)
    with_patients = everything_seen()
    for patient in Patient.everything.all():
        erase(patient)
    for key, seen in everything_seen().items():
        assert with_patients[key] == seen, key


def test_consent_to_teaching_opens_no_name_or_note(team, addresses):
    Clinic.objects.update(own_caseloads_only=True)
    Patient.everything.update(clinician=team.admin)
    Patient.shared_with.through.objects.all().delete()
    User.objects.filter(pk=team.clinician.pk).update(is_supervisor=True)
    browser = signed_in(team.clinician)
    pages = [browser.post(addresses["rate_for_calibration"], follow=True)]
    pages += [browser.get(addresses[name]) for name in ("calibration", "member_calibration")]
    for page in pages:
        assert page.status_code == 200
        assert "secret" not in page.text.lower(), page.resolver_match.url_name


def test_a_shared_patient_opens_just_as_with_no_limit(team, addresses):
    client, named = client_for(team.clinician), split(addresses)[0]
    del named["rate_for_calibration"], named["remove_from_calibration"]
    with_no_limit = statuses(client, named)
    limit(team)
    team.clinician.shared_patients.set(Patient.everything.all())
    assert statuses(client, named) == with_no_limit


def test_who_sees_whom_under_the_limit(team):
    def colleague(name, **marks):
        email = f"{name}@north.example"
        return User.objects.create(
            clinic=team.clinic, role="clinician", name=name, email=email, **marks
        )

    def seen_by(user):
        listed = with_token(token_of(user)).get(reverse("api_patients")).json()["items"]
        return {each["name"] for each in listed}

    Clinic.objects.update(own_caseloads_only=True)
    student, lead = colleague("student", is_student=True), colleague("lead", is_lead=True)
    supervisor = colleague("supervisor", is_supervisor=True)
    make_patient(team, "Own", clinician=team.clinician)
    make_patient(team, "Shared", clinician=team.admin).shared_with.add(team.clinician, student)
    make_patient(team, "Students", clinician=student)
    make_patient(team, "Nobodys")
    assert seen_by(team.clinician) == {"Own", "Shared"}
    assert seen_by(student) == seen_by(supervisor) == {"Students", "Shared"}
    for user in (lead, team.admin, team.coordinator):
        assert seen_by(user) == {"Own", "Shared", "Students", "Nobodys"}
