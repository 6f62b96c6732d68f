from django.urls import path

from webapp.history import views

patient = "patients/<uuid:patient_id>"

urlpatterns = [
    path(f"{patient}/tap/", views.tap_counter_today, name="tap_counter_today"),
    path("sessions/<uuid:session_id>/tap/", views.tap_counter, name="tap_counter"),
]
