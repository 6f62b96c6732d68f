from django.urls import path

from webapp.patients import views

urlpatterns = [
    path("patients/", views.patient_list, name="patients"),
    path("patients/new/", views.add_patient, name="add_patient"),
    path("patients/<uuid:patient_id>/", views.patient, name="patient"),
    path("patients/<uuid:patient_id>/edit/", views.edit_patient, name="edit_patient"),
    path("patients/<uuid:patient_id>/sessions/new/", views.add_session, name="add_session"),
    path("sessions/", views.session_list, name="history"),
    path("sessions/<uuid:session_id>/", views.session, name="session"),
    path("sessions/<uuid:session_id>/edit/", views.edit_session, name="edit_session"),
]
