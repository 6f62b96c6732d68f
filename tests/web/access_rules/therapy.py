from datetime import date

from tests.web.access_rules import ADMINS, CLINICIANS, OUTSIDER
from webapp.history.models import Goal, OutsideCount, Score
from webapp.therapy.models import Criteria

ALLOWED = {
    "start_visit": CLINICIANS,
    "rating_week": CLINICIANS,
    "entries": CLINICIANS,
    "add_rating": CLINICIANS,
    "add_goal": CLINICIANS,
    "add_goal_rating": CLINICIANS,
    "add_score": CLINICIANS,
    "add_outside_count": CLINICIANS,
    "add_chart_note": CLINICIANS,
    "correct_entry": CLINICIANS,
    "therapy_settings": ADMINS | OUTSIDER,
    "add_programme": ADMINS | OUTSIDER,
    "add_questionnaire": ADMINS | OUTSIDER,
    "edit_programme": ADMINS,
    "edit_questionnaire": ADMINS,
}


def values(team, sample):
    session, clinic = sample.session, team.clinic
    dated = {"date": date(2024, 6, 1), "added_by": team.clinician}
    entry = {"patient": session.patient, **dated}
    programme = clinic.programmes.create(name="Test programme with criteria")
    Criteria.objects.create(programme=programme)
    scale = clinic.questionnaires.create(name="Test", lowest=1, highest=5, higher_is_better=False)
    score = Score.objects.create(questionnaire=scale, value=2.5, comment="Secretnote", **entry)
    goal = Goal.objects.create(text="Secretnote", **entry)
    goal.ratings.create(value=4, session=session, **dated)
    OutsideCount.objects.create(task="reading", percent_ss=7.5, source="Secretnote", **entry)
    return {
        "goal_id": goal.pk,
        "edit_programme": {"programme_id": programme.pk},
        "questionnaire_id": scale.pk,
        "correct_entry": {"kind": "score", "entry_id": score.pk},
    }
