from django.urls import path

from webapp.caseload import views

urlpatterns = [
    path("patients/", views.patient_list, name="patients"),
    path("patients/<uuid:patient_id>/", views.patient, name="patient"),
    path("sessions/", views.session_list, name="history"),
    path("sessions/<uuid:session_id>/", views.session, name="session"),
]
