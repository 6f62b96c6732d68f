from django.urls import path

from webapp.service import views

urlpatterns = [
    path("service/", views.overview, name="service"),
    path("service/csv/", views.caseloads_csv, name="caseloads_csv"),
    path("service/outcomes/", views.outcome_tables, name="outcomes"),
    path("service/outcomes/csv/", views.outcomes_csv, name="outcomes_csv"),
]
