from django.urls import path

from webapp.history import views

patient = "patients/<uuid:patient_id>"

urlpatterns = [
    path(f"{patient}/ratings/new/", views.add_rating, name="add_severity_rating"),
    path(f"{patient}/notes/new/", views.add_note, name="add_chart_note"),
    path(f"{patient}/tap/", views.tap_counter_today, name="tap_counter_today"),
    path("sessions/<uuid:session_id>/tap/", views.tap_counter, name="tap_counter"),
]
