from django.urls import path

from webapp.patients import views

urlpatterns = [
    path("patients/new/", views.add_patient, name="add_patient"),
    path("patients/<uuid:patient_id>/edit/", views.edit_patient, name="edit_patient"),
    path("patients/<uuid:patient_id>/sessions/new/", views.add_session, name="add_session"),
    path("sessions/<uuid:session_id>/edit/", views.edit_session, name="edit_session"),
]
