from django.urls import path

from webapp.imports import views

urlpatterns = [path("patients/import/", views.import_patients, name="import_patients")]
