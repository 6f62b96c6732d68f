from django.urls import path

from webapp.reports import views

urlpatterns = [
    path("samples/<uuid:sample_id>/report/", views.sample_exports, name="sample_exports"),
    path(
        "samples/<uuid:sample_id>/data/<slug:format_name>/", views.sample_data, name="sample_data"
    ),
    path("sessions/<uuid:session_id>/report/", views.session_exports, name="session_exports"),
    path("sessions/<uuid:session_id>/report/fhir/", views.session_fhir, name="session_fhir"),
    path(
        "sessions/<uuid:session_id>/discharge/<uuid:later_id>/",
        views.discharge_exports,
        name="discharge_exports",
    ),
    path("exports/", views.clinic_exports, name="clinic_exports"),
    path("exports/measures/", views.research_csv, name="research_csv"),
    path("exports/added/", views.added_files_csv, name="added_files_csv"),
    path("exports/training/", views.training_zip, name="training_zip"),
]
