from django.urls import path

from webapp.assessment.views import letterhead, sample_signing, signing, writing

ASSESSMENT = "sessions/<uuid:session_id>/assessment"

urlpatterns = [
    path("samples/<uuid:sample_id>/sign/", sample_signing.sign, name="sign_off"),
    path(f"{ASSESSMENT}/", writing.write, name="write_assessment"),
    path(f"{ASSESSMENT}/sign/", signing.sign, name="sign_assessment"),
    path(f"{ASSESSMENT}/worksheet/", writing.worksheet, name="worksheet"),
    path("settings/letterhead/", letterhead.edit, name="letterhead"),
    path("settings/letterhead/logo/", letterhead.logo, name="letterhead_logo"),
]
