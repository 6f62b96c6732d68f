from webapp.audit.rules import UNRECORDED, change, page
from webapp.history.models import Goal

RECORDS = {"goal_id": Goal}
URLS = {
    "start_visit": change("a record, by opening the day's session"),
    "rating_week": page("a week of ratings"),
    "entries": page("a patient's ratings, goals and scores"),
    "add_rating": page("the form for a rating", "a record, by adding a rating"),
    "add_goal": page("the form for a goal", "a record, by adding a goal"),
    "add_goal_rating": page("a goal, to rate it", "a goal, by rating it"),
    "add_score": page("the form for a score", "a record, by adding a score"),
    "add_outside_count": page(
        "the form for a %SS counted elsewhere", "a record, by adding a %SS counted elsewhere"
    ),
    "add_chart_note": page("the form for a chart note", "a record, by adding a chart note"),
    "correct_entry": page("an entry, to correct it", "an entry, by correcting it"),
    "therapy_settings": UNRECORDED,
    **dict.fromkeys(["add_programme", "edit_programme"], change("the clinic's programmes")),
    **dict.fromkeys(
        ["add_questionnaire", "edit_questionnaire"], change("the clinic's questionnaires")
    ),
}
