from django.urls import path

from webapp.charts import views

urlpatterns = [
    path("patients/<uuid:patient_id>/compare/", views.compare, name="compare"),
]
