import pytest
from django.test import Client
from django.urls import reverse

from tests.clinic import PASSWORD, make_patient, signed_in
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.accounts import links
from webapp.accounts.models import User
from webapp.audit.models import AuditEntry


def changes():
    entries = AuditEntry.objects.filter(action="changed").order_by("id")
    return list(entries.values_list("what", "detail", "person_id"))


def signs_in(email):
    answer = Client().post(reverse("sign_in"), {"username": email, "password": PASSWORD})
    return answer.status_code == 302


def test_a_new_password_ends_an_emailed_reset_link(team, as_clinician):
    link = links.for_emailed_reset(team.clinician)
    assert Client().get(link).status_code == 200
    typed = dict.fromkeys(["new_password1", "new_password2"], "a new pass phrase")
    open_form(as_clinician, reverse("change_password")).send(old_password=PASSWORD, **typed)
    assert Client().get(link).status_code == 404


def test_an_admin_corrects_a_colleagues_name_and_email(team, as_admin):
    link = links.for_emailed_reset(team.clinician)
    form = open_form(as_admin, reverse("member_details", args=[team.clinician.pk]))
    form.send(name="Test Corrected", email=" Right@North.example")
    assert signs_in("right@north.example")
    assert not signs_in("clinician@north.example")
    assert Client().get(link).status_code == 404
    detail = "Test clinician to Test Corrected; clinician@north.example to right@north.example"
    assert changes() == [("a member's name or email", detail, team.clinician.pk)]


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ({"password": "wrong"}, "not your password"),
        ({"email": "ADMIN@north.example"}, "already has an account"),
        ({"name": " "}, "required"),
        ({}, None),
    ],
)
def test_a_member_corrects_their_own_with_their_password(team, typed, refusal):
    form = open_form(signed_in(team.coordinator), reverse("own_details"))
    page = form.send(follow=True, **{"email": "right@north.example", "password": PASSWORD} | typed)
    assert (refusal or "sign in with is right@north.example") in text_of(page)
    assert User.objects.filter(email="right@north.example").exists() == (not refusal)
    assert PASSWORD not in page.text


def test_the_trail_says_who_was_invited_joined_and_was_removed(team, as_admin):
    for email in ("slip@north.example", "new@north.example"):
        url = open_form(as_admin, reverse("team")).send(email=email).context["url"]
    slip = links.live().get(email="slip@north.example")
    as_admin.post(reverse("revoke_invitation", args=[slip.pk]))
    Client().post(url, {"name": "Test Newcomer", "password": PASSWORD})
    new = User.objects.get(name="Test Newcomer").pk
    for typed in ({}, {"role": "admin"}, {"is_active": None}, {"is_active": "on"}):
        open_form(as_admin, reverse("membership", args=[new])).send(**typed)
    assert changes() == [
        ("the team, by an invitation", "slip@north.example, as clinician", None),
        ("the team, by an invitation", "new@north.example, as clinician", None),
        ("the team, by revoking an invitation", "slip@north.example", None),
        ("the team, by accepting an invitation", "new@north.example, as clinician", new),
        ("a member's role", "clinician to admin", new),
        ("the team, by removing a member", "", new),
        ("the team, by letting a member back in", "", new),
    ]
    assert "by removing a member Test Newcomer" in text_of(as_admin.get(reverse("audit_trail")))
    assert b"slip@north.example" in as_admin.get(reverse("audit_trail_csv")).getvalue()


def test_opening_the_erase_page_is_not_a_view_of_the_record(team, as_admin):
    patient = make_patient(team)
    open_form(as_admin, reverse("erase_person", args=[patient.pk])).send(name=patient.name)
    assert [str(entry) for entry in AuditEntry.objects.all()[:2]] == [
        "Erased a person's whole record",
        "Viewed the page for erasing a person's whole record",
    ]
