import pytest
from django.core.management import call_command
from django.utils import timezone

from tests.clinic import PASSWORD, make_team
from tests.web.pages import text_of
from webapp.accounts import links
from webapp.accounts.models import Clinic, OneTimeLink, User

pytestmark = pytest.mark.django_db

FORM = {
    "name": "Test Admin",
    "email": "Admin@Clinic.example",
    "password": PASSWORD,
    "clinic-name": "Test clinic",
    "clinic-time_zone": "Europe/London",
    "clinic-model_set": "full",
}


def test_the_first_page_says_how_to_make_an_admin_and_gives_no_link(client):
    links.for_first_clinic()
    page = client.get("/")
    assert "set-up link shown in the terminal" in text_of(page)
    assert "/set-up/" not in page.text


def test_the_link_makes_a_clinic_and_its_admin_once(client):
    link = links.for_first_clinic()
    assert "No sessions yet" in text_of(client.post(link, FORM, follow=True))
    admin = User.objects.get()
    assert (admin.email, admin.role) == ("admin@clinic.example", "admin")
    assert (admin.clinic.time_zone, admin.clinic.model_set) == ("Europe/London", "full")
    assert client.post(link, {**FORM, "email": "second@clinic.example"}).status_code == 404


def test_the_admin_reads_the_models_terms_and_has_to_choose(client):
    link = links.for_first_clinic()
    page = client.get(link)
    assert "CC BY-NC 4.0" in text_of(page)
    assert " checked" not in page.text
    assert "Choose the full or the open" in text_of(
        client.post(link, {**FORM, "clinic-model_set": ""})
    )
    assert not Clinic.objects.exists()


@pytest.mark.parametrize("password", ["short", "password123", "48151623420"])
def test_a_weak_password_is_refused_and_the_link_still_works(client, password):
    link = links.for_first_clinic()
    assert "password is" in text_of(client.post(link, {**FORM, "password": password}))
    assert client.post(link, FORM).status_code == 302


def test_only_the_newest_first_link_works_and_only_until_there_is_a_clinic(client):
    old, new = links.for_first_clinic(), links.for_first_clinic()
    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)
    make_team()
    assert client.get(new).status_code == 404


def test_a_link_expires_and_its_token_is_not_stored(client):
    link = links.for_further_clinic()
    assert link.split("/")[-2] not in str(list(OneTimeLink.objects.values()))
    OneTimeLink.objects.update(expires_at=timezone.now())
    assert client.get(link).status_code == 404


def test_a_server_takes_a_further_clinic(client, team):
    client.post(links.for_further_clinic(), FORM)
    assert User.objects.get(email="admin@clinic.example").clinic != team.clinic


def test_createsuperuser_makes_the_admin_of_a_new_clinic():
    call_command("createsuperuser", "--noinput", email="a@clinic.example", name="Test Admin")
    assert User.objects.get().is_admin


def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run")
