from django.urls import path

from webapp.analysis import views

urlpatterns = [
    path("samples/<uuid:sample_id>/status/", views.status, name="sample_status"),
    path("samples/<uuid:sample_id>/retry/", views.retry, name="retry_sample"),
    path("samples/<uuid:sample_id>/cancel/", views.cancel, name="cancel_sample"),
    path("samples/<uuid:sample_id>/audio/", views.audio, name="sample_audio"),
    path("samples/<uuid:sample_id>/peaks/", views.peaks, name="sample_peaks"),
    path("samples/<uuid:sample_id>/video/", views.picture, name="sample_video"),
    path("samples/<uuid:sample_id>/video/state/", views.video_state, name="sample_video_state"),
    path("samples/<uuid:sample_id>/video/copy/", views.copy_video, name="copy_video"),
    path("sessions/<uuid:session_id>/samples/new/", views.add_sample, name="add_sample"),
    path(
        "sessions/<uuid:session_id>/samples/preview/",
        views.preview_transcript,
        name="preview_transcript",
    ),
    path("samples/new/", views.add_people, name="add_people"),
    path("samples/new/preview/", views.preview_transcript, name="preview_for_new_patient"),
    path("demo/", views.load_demo, name="load_demo"),
]
