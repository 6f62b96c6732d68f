from django.urls import path

from webapp.audit import views

urlpatterns = [
    path("audit/", views.trail, name="audit_trail"),
    path("audit/csv/", views.trail_csv, name="audit_trail_csv"),
]
