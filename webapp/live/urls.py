from django.urls import path

from webapp.live import views

recording = "recordings/<uuid:recording_id>"

urlpatterns = [
    path("patients/<uuid:patient_id>/record/", views.record_patient, name="record_patient"),
    path("sessions/<uuid:session_id>/record/", views.record_in_session, name="record_in_session"),
    path(f"{recording}/", views.recorder, name="live_recording"),
    path(f"{recording}/sound/", views.deliver, name="deliver_sound"),
    path(f"{recording}/finish/", views.finish, name="finish_recording"),
    path(f"{recording}/discard/", views.discard, name="discard_recording"),
    path("samples/<uuid:sample_id>/taps/", views.count_only_taps, name="count_only_taps"),
]
