from django.urls import path

from webapp.therapy.views import entries, settings

patient, clinic = "patients/<uuid:patient_id>", "settings/therapy"

urlpatterns = [
    path(f"{patient}/visit/", entries.start_visit, name="start_visit"),
    path(f"{patient}/week/", entries.week, name="rating_week"),
    path(f"{patient}/entries/", entries.entry_list, name="entries"),
    path(f"{patient}/ratings/new/", entries.add, {"kind": "rating"}, name="add_rating"),
    path(f"{patient}/goals/new/", entries.add, {"kind": "goal"}, name="add_goal"),
    path(f"{patient}/scores/new/", entries.add, {"kind": "score"}, name="add_score"),
    path(
        f"{patient}/counts/new/", entries.add, {"kind": "outside-count"}, name="add_outside_count"
    ),
    path(f"{patient}/notes/new/", entries.add, {"kind": "note"}, name="add_chart_note"),
    path("goals/<uuid:goal_id>/rate/", entries.rate_goal, name="add_goal_rating"),
    path("correct/<slug:kind>/<uuid:entry_id>/", entries.correct, name="correct_entry"),
    path(f"{clinic}/", settings.overview, name="therapy_settings"),
    path(f"{clinic}/programmes/new/", settings.add_programme, name="add_programme"),
    path(
        f"{clinic}/programmes/<uuid:programme_id>/", settings.edit_programme, name="edit_programme"
    ),
    path(f"{clinic}/questionnaires/new/", settings.add_questionnaire, name="add_questionnaire"),
    path(
        f"{clinic}/questionnaires/<uuid:questionnaire_id>/",
        settings.edit_questionnaire,
        name="edit_questionnaire",
    ),
]
