from django.urls import path

from webapp.patients import care_views, views

urlpatterns = [
    path("patients/new/", views.add_patient, name="add_patient"),
    path("patients/<uuid:patient_id>/edit/", views.edit_patient, name="edit_patient"),
    path("patients/<uuid:patient_id>/care/", care_views.edit_care, name="edit_care"),
    path(
        "patients/<uuid:patient_id>/care/start/",
        care_views.start_assessment,
        name="start_assessment",
    ),
    path("patients/<uuid:patient_id>/contacts/new/", care_views.add_contact, name="add_contact"),
    path("contacts/<uuid:contact_id>/", care_views.edit_contact, name="edit_contact"),
    path("contacts/<uuid:contact_id>/remove/", care_views.remove_contact, name="remove_contact"),
    path("patients/<uuid:patient_id>/sessions/new/", views.add_session, name="add_session"),
    path("sessions/<uuid:session_id>/edit/", views.edit_session, name="edit_session"),
]
