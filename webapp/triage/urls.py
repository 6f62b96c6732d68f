from django.urls import path

from webapp.triage.views import family, home, home_links, links, public, recording, settings, team

REFERRAL = "referrals/<uuid:referral_id>"
LINK = "family-links/<uuid:family_link_id>"
# Short, to keep a QR code coarse.
FAMILY = "r/<slug:token>"

urlpatterns = [
    path("referrals/new/", links.invite, name="invite_family"),
    path(f"{REFERRAL}/", team.show_referral, name="referral"),
    path(f"{REFERRAL}/claim/", team.claim, name="claim_referral"),
    path(f"{REFERRAL}/assign/", team.assign, name="assign_referral"),
    path(f"{REFERRAL}/comment/", team.comment, name="comment_on_referral"),
    path(f"{REFERRAL}/decide/", team.decide, name="decide_referral"),
    path(f"{REFERRAL}/reopen/", team.reopen, name="reopen_referral"),
    path(f"{REFERRAL}/link/", links.invite_again, name="invite_family_again"),
    path(f"{REFERRAL}/another-sample/", links.ask_for_sample, name="ask_for_sample"),
    path(f"{REFERRAL}/message/", links.write, name="write_to_family"),
    path("patients/<uuid:patient_id>/home-link/", links.for_home, name="home_link"),
    path(f"{LINK}/revoke/", links.revoke, name="revoke_family_link"),
    path(f"{LINK}/change/", home_links.change, name="change_home_link"),
    path(f"{LINK}/code/", home_links.renew_code, name="renew_home_code"),
    path(f"{LINK}/followed-up/", home_links.follow_up, name="follow_up_ratings"),
    path("alerts/read/", home_links.mark_read, name="read_alerts"),
    path("settings/referrals/", settings.settings, name="triage_settings"),
    path("consent-wordings/<uuid:wording_id>/", settings.wording, name="consent_wording"),
    path("refer/<slug:page_code>/", public.refer, name="public_referral"),
    path(f"{FAMILY}/", family.start, name="family"),
    path(f"{FAMILY}/consent/", family.ask_consent, name="family_consent"),
    path(f"{FAMILY}/about/<slug:step>/", family.question, name="family_question"),
    path(f"{FAMILY}/home/", home.show, name="family_home"),
    path(f"{FAMILY}/rating/", home.rating, name="family_rating"),
    path(f"{FAMILY}/code/", home.enter_code, name="family_code"),
    path(f"{FAMILY}/forget/", home.forget_device, name="family_forget"),
    path(f"{FAMILY}/microphone/", recording.microphone, name="family_microphone"),
    path(f"{FAMILY}/tasks/", recording.tasks, name="family_tasks"),
    path(f"{FAMILY}/tasks/<slug:activity>/", recording.record, name="family_record"),
    path(f"{FAMILY}/tasks/<slug:activity>/upload/", recording.upload, name="family_upload"),
    path(f"{FAMILY}/tasks/<slug:activity>/sent/", recording.sent, name="family_sent"),
]
