from django.urls import path

from webapp.analysis import views

urlpatterns = [
    path("samples/<uuid:sample_id>/", views.sample, name="sample"),
    path("samples/<uuid:sample_id>/status/", views.status, name="sample_status"),
    path("samples/<uuid:sample_id>/retry/", views.retry, name="retry_sample"),
    path("samples/<uuid:sample_id>/cancel/", views.cancel, name="cancel_sample"),
    path("samples/<uuid:sample_id>/audio/", views.audio, name="sample_audio"),
    path("samples/<uuid:sample_id>/peaks/", views.peaks, name="sample_peaks"),
    path("samples/<uuid:sample_id>/video/", views.video, name="sample_video"),
]
