from django.urls import path

from webapp.calibration import views

ENTRY = "calibration/<uuid:calibration_id>"

urlpatterns = [
    path("calibration/", views.overview, name="calibration"),
    path("calibration/members/<uuid:member_id>/", views.member, name="member_calibration"),
    path("samples/<uuid:sample_id>/calibration/", views.add, name="add_to_calibration"),
    path(f"{ENTRY}/remove/", views.remove, name="remove_from_calibration"),
    path(f"{ENTRY}/rate/", views.rate, name="rate_for_calibration"),
]
