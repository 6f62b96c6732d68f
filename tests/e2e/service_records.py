"""Run as a program, makes a lead, five clinicians and 60 made-up patients."""

import random
from datetime import timedelta

import django
from django.core.management import call_command
from django.utils import timezone

FIRST = ["Ada", "Bao", "Cormac", "Dilnoza", "Emeka", "Freya", "Gus", "Hana", "Ivo", "Jun"]
LAST = ["Testwood", "Madeup", "Example", "Sampleton-Placeholder", "Demo", "Mockford"]
STATUSES = ["waiting", "therapy", "assessment", "therapy", "maintenance", "waiting", "discharged"]

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    from tests import clinic
    from webapp.patients import care
    from webapp.patients.models import Contact
    from webapp.patients.services import save_contact

    def ago(days):
        return timezone.localdate() - timedelta(days=days)

    team, chance = clinic.make_team("clinic.example"), random.Random(0)
    lead = clinic.make_member(team, "lead", is_lead=True)
    clinicians = [team.clinician, *(clinic.make_member(team, f"clinician-{n}") for n in "bcde")]
    programmes = [team.clinic.programmes.create(name=n) for n in ("Preschool", "School age")]
    for number in range(60):
        status = STATUSES[number % 7]
        is_treated = status in ("therapy", "maintenance", "discharged")
        patient = clinic.make_patient(
            team,
            f"{FIRST[number % 10]} {LAST[number // 10]}",
            record_number=f"T-{number}",
            birth_date=ago(chance.randrange(1200, 4000)),
            clinician=None if number % 14 == 0 else clinicians[number % 5],
            priority=chance.choice([0, 1, 1, 2, 2, 2]),
            programme=chance.choice(programmes) if is_treated else None,
            due_on=ago(chance.randrange(-30, 9)) if is_treated else None,
        )
        phone = f"020 7946 00{number:02}"
        save_contact(Contact(patient=patient, name="Test Parent", relation="mother", phone=phone))
        waited = chance.randrange(3, 120)
        care.set_status(patient, "waiting", by=lead, on=ago(waited + 80 * (status != "waiting")))
        if status != "waiting":
            care.set_status(patient, status, by=lead, on=ago(80))
        for days, most in ((75, 12), (6, 6)) if is_treated else ():
            session = clinic.make_session(team, patient, date=ago(days))
            stutters = chance.randrange(most // 3, most)
            clinic.sign(clinic.make_draft(session, clinic.speech(60, repeated=stutters)))
            rating = {"rater": "parent", "scale": "0-9", "value": stutters * 2 // 3}
            patient.daily_ratings.create(date=ago(days), **rating)
