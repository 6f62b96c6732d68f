"""Run as a program, fills a data folder with a team and its samples, and prints two addresses."""

from datetime import timedelta

import django
from django.core.management import call_command
from django.utils import timezone

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    from tests import clinic
    from tests.review import conversation, mark
    from webapp.calibration import sample_set
    from webapp.review import editing, ratings

    team = clinic.make_team("clinic.example")
    clinic.make_member(team, "student", is_student=True)
    clinic.make_member(team, "supervisor", is_supervisor=True)
    member = clinic.make_member(team, "member")
    session = clinic.make_session(team)
    clinic.agree_to_teaching(session.patient)
    print(clinic.make_draft(session, conversation(1), seconds=13).get_absolute_url())

    earlier = clinic.make_session(team, session.patient)
    for found in (2, 3, 5):
        sample = clinic.make_draft(earlier, clinic.speech(60, blocks=6), seconds=1, text=str(found))
        clinic.sign(sample)
        rating = sample_set.begin_rating(sample_set.add(sample, by=team.admin), member)
        marks = [mark("block", f"w{59 - number}") for number in range(found)]
        editing.save_edits(rating, marks, by=member)
        ratings.finish(rating)
        then = timezone.now() - timedelta(days=20 * (6 - found))
        sample.reviews.filter(rater=member).update(finished_at=then)
    sample = clinic.make_draft(earlier, conversation(1), seconds=13, text="to calibrate on")
    clinic.confirm_voice(sample, by=team.clinician)
    print(clinic.sign(sample).sample.get_absolute_url())
