from django.contrib.auth.views import LogoutView
from django.urls import path

from webapp.team.views import clinic, details, duties, entry, idle, two_factor

urlpatterns = [
    path("", entry.home, name="home"),
    path("sign-in/", entry.SignIn.as_view(), name="sign_in"),
    path("sign-in/code/", entry.sign_in_code, name="sign_in_code"),
    path("unlock/", idle.Unlock.as_view(), name="unlock"),
    path("activity/", idle.activity, name="activity"),
    path("two-factor/", two_factor.overview, name="two_factor"),
    path("two-factor/set-up/", two_factor.set_up, name="set_up_two_factor"),
    path("two-factor/recovery/", two_factor.renew_recovery_codes, name="renew_recovery_codes"),
    path("two-factor/off/", two_factor.switch_off, name="switch_off_two_factor"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", details.own_details, name="own_details"),
    path("password/", entry.ChangePassword.as_view(), name="change_password"),
    path("set-up/<slug:token>/", entry.set_up, name="set_up"),
    path("join/<slug:token>/", entry.join, name="join"),
    path("reset/", entry.forgot_password, name="forgot_password"),
    path("reset/<slug:token>/", entry.reset_password, name="reset_password"),
    path("settings/", clinic.clinic_settings, name="clinic_settings"),
    path("settings/sign-in/", clinic.sign_in_rules, name="sign_in_rules"),
    path("team/", clinic.team, name="team"),
    path("team/<uuid:member_id>/", clinic.membership, name="membership"),
    path("team/caseloads/", duties.caseload_limit, name="caseload_limit"),
    path("team/<uuid:member_id>/duties/", duties.duties, name="duties"),
    path("team/<uuid:member_id>/details/", details.member_details, name="member_details"),
    path("team/<uuid:member_id>/reset-link/", clinic.issue_reset_link, name="issue_reset_link"),
    path("team/<uuid:member_id>/two-factor/", clinic.reset_two_factor, name="reset_two_factor"),
    path("invitations/<uuid:link_id>/revoke/", clinic.revoke_invitation, name="revoke_invitation"),
]
