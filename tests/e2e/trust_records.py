"""Run as a program, gives a patient two sessions and an amended sample, and prints addresses."""

from datetime import date

import django
from django.core.management import call_command
from django.urls import reverse

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    from tests.clinic import make_draft, make_session, make_team, reject_event, sign, speech

    team = make_team("clinic.example")
    first = make_session(team)
    last = make_session(team, first.patient, date=date(2024, 12, 1))
    amended = make_draft(first, speech(20, repeated=4), seconds=8)
    sign(amended, narrative="Seen with a parent.")
    reject_event(amended)
    sign(amended, amendment_reason="One repetition was for emphasis.")
    draft = make_draft(last, speech(20, repeated=2), seconds=7, text="later")
    print(reverse("session_exports", args=[first.pk]))
    print(reverse("discharge_exports", args=[first.pk, last.pk]))
    print(reverse("signed_version", args=[amended.pk, 1]))
    print(reverse("review", args=[draft.pk]))
    print(reverse("add_sample", args=[last.pk]))
    print(first.patient.get_absolute_url())
