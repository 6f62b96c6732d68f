"""Emails to owners, through a real mail server on this machine."""

from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from tests.clinic import make_patient
from tests.inbox import ago, make_home_link, rate_days, send_rating
from tests.referrals import make_referral
from tests.server import Visitor, wait_until
from webapp.accounts.models import Clinic
from webapp.benchmarks.server import free_port
from webapp.core import mail
from webapp.inbox import emails
from webapp.inbox.models import OwnerEmail
from webapp.inbox.watching import watch_inboxes
from webapp.patients.models import Patient
from webapp.triage import alerts, casework, intake
from webapp.triage.models import Alert, Decision, Referral


class Mailbox:
    def __init__(self):
        self.port, self.messages, self.refused = free_port(), [], set()

    async def handle_DATA(self, server, session, envelope):
        if self.refused & set(envelope.rcpt_tos):
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    @property
    def recipients(self):
        return sorted(message["To"] for message in self.messages)


@pytest.fixture
def mailbox(settings):
    mailbox = Mailbox()
    settings.HEARKEN_SENDS_EMAIL, settings.HEARKEN_URL = True, "https://hearken.example"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    controller = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port, ready_timeout=60)
    controller.start()
    yield mailbox
    controller.stop()


def test_each_urgent_item_emails_its_owner_once_and_names_nobody(team, mailbox, clock):
    link = make_home_link(team, make_patient(team, "Secretname", clinician=team.clinician))
    send_rating(link, comment="Secretnote")
    rate_days(link, 1, 8)
    make_referral(team, "Secretname", serious_distress="yes")
    make_referral(team)
    make_patient(team, clinician=team.clinician, due_on=ago(3))
    assert not mailbox.messages
    for _ in range(3):
        watch_inboxes()
        clock.advance(days=1, minutes=1)
    assert mailbox.recipients == [team.admin.email, team.clinician.email, team.clinician.email]
    (said,) = {message["Subject"] + message.get_content() for message in mailbox.messages}
    assert "https://hearken.example/inbox/" in said
    assert "Secret" not in said


def test_a_refused_email_is_tried_again_and_holds_up_nobody_else(team, mailbox, clock):
    send_rating(make_home_link(team), comment="Please call")
    make_referral(team, serious_distress="yes")
    mailbox.refused.add(team.admin.email)
    watch_inboxes()
    mailbox.refused.clear()
    watch_inboxes()
    assert mailbox.recipients == [team.clinician.email]
    clock.advance(minutes=6)
    watch_inboxes()
    assert mailbox.recipients == [team.admin.email, team.clinician.email]


def test_a_second_worker_sends_nothing_that_the_first_is_sending(team, mailbox, monkeypatch):
    link = make_home_link(team)
    for comment in ("One", "Two"):
        send_rating(link, comment=comment)
    send = mail.send

    def send_as_another_worker_starts(*message):
        monkeypatch.setattr(mail, "send", send)
        watch_inboxes()
        return send(*message)

    monkeypatch.setattr(mail, "send", send_as_another_worker_starts)
    watch_inboxes()
    assert len(mailbox.messages) == 2


def test_a_new_owner_is_told_and_nobody_is_of_what_is_read_or_old(team, mailbox, clock):
    link = make_home_link(team)
    for comment in ("Old", "Read", "New"):
        send_rating(link, comment=comment)
    Alert.objects.filter(text="Old").update(created_at=timezone.now() - timedelta(days=15))
    alerts.mark_read(Alert.objects.filter(text="Read"), by=team.admin)
    watch_inboxes()
    Patient.objects.update(clinician=team.admin)
    clock.advance(days=2)
    watch_inboxes()
    assert [each["To"] for each in mailbox.messages] == [team.clinician.email, team.admin.email]
    assert OwnerEmail.objects.get().member == team.admin


def test_the_lead_is_told_of_a_referral_that_its_assignee_can_no_longer_open(team, mailbox):
    referral = make_referral(team, serious_distress="yes").referral
    Referral.objects.filter(pk=referral.pk).update(assignee=team.clinician)
    Clinic.objects.update(own_caseloads_only=True)
    watch_inboxes()
    assert mailbox.recipients == [team.admin.email]


def test_a_flood_is_spread_over_hours(team, mailbox, clock, monkeypatch):
    monkeypatch.setattr(emails, "MOST_AN_HOUR", 2)
    link, sent = make_home_link(team), []
    for comment in ("One", "Two", "Three"):
        send_rating(link, comment=comment)
    for minutes in (0, 30, 31):
        clock.advance(minutes=minutes)
        watch_inboxes()
        sent.append(len(mailbox.messages))
    assert sent == [2, 2, 3]


@pytest.mark.faults
def test_two_real_workers_send_one_email(server, mailbox):
    Visitor(server.start("--no-worker"))
    server.python(
        "from webapp.patients.models import Patient\n"
        "Patient.objects.get().alerts.create(kind='comment', date='2024-06-01', text='Call')"
    )
    server.variables["HEARKEN_EMAIL_URL"] = f"smtp://127.0.0.1:{mailbox.port}"
    server.variables["HEARKEN_EMAIL_FROM"] = "hearken@clinic.example"
    for _ in range(2):
        server.launch("worker")
    wait_until(lambda: len(server.query("SELECT * FROM analysis_workerstatus")) == 2)
    wait_until(lambda: server.query("SELECT * FROM inbox_owneremail WHERE sent_at IS NOT NULL"))
    assert mailbox.recipients == ["admin@clinic.example"]
    assert server.query("SELECT total, urgent FROM inbox_inboxcount") == [(1, 1)]


def test_an_urgent_referral_that_comes_back_the_same_day_is_news_again(team, mailbox):
    referral = make_referral(team, serious_distress="yes").referral
    watch_inboxes()
    casework.decide(referral, Decision.SOON, signs_seen="Serious distress", by=team.admin)
    watch_inboxes()
    intake.answer(referral, "health", {"neurological_signs": "yes"})
    watch_inboxes()
    assert mailbox.recipients == [team.admin.email] * 2
