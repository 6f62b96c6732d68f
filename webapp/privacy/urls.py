from django.urls import path

from webapp.privacy import views

PERSON = "people/<uuid:person_id>"

urlpatterns = [
    path(f"{PERSON}/export/", views.export_person, name="export_person"),
    path(f"{PERSON}/withdraw/", views.withdraw_consent, name="withdraw_consent"),
    path(f"{PERSON}/remove-recordings/", views.remove_recordings, name="remove_recordings"),
    path(f"{PERSON}/erase/", views.erase_person, name="erase_person"),
    path(f"{PERSON}/agrees/", views.allow_recording, name="allow_recording"),
    path("settings/retention/", views.retention_rules, name="retention_rules"),
]
