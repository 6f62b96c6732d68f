from django.urls import path

from webapp.caseload import patient_list, search, views

urlpatterns = [
    path("patients/", patient_list.patient_list, name="patients"),
    path("patients/change/", patient_list.change_patients, name="change_patients"),
    path("search/", search.search, name="search"),
    path("patients/<uuid:patient_id>/", views.patient, name="patient"),
    path("sessions/", views.session_list, name="history"),
    path("sessions/<uuid:session_id>/", views.session, name="session"),
]
