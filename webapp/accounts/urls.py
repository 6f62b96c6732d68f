from django.contrib.auth.views import LogoutView
from django.urls import path

from webapp.accounts.views import clinic, entry

urlpatterns = [
    path("", entry.home, name="home"),
    path("sign-in/", entry.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", entry.ChangePassword.as_view(), name="change_password"),
    path("set-up/<slug:token>/", entry.set_up, name="set_up"),
    path("join/<slug:token>/", entry.join, name="join"),
    path("reset/<slug:token>/", entry.reset_password, name="reset_password"),
    path("settings/", clinic.clinic_settings, name="clinic_settings"),
    path("team/", clinic.team, name="team"),
    path("team/<uuid:member_id>/", clinic.membership, name="membership"),
    path("team/<uuid:member_id>/reset-link/", clinic.issue_reset_link, name="issue_reset_link"),
    path("invitations/<uuid:link_id>/revoke/", clinic.revoke_invitation, name="revoke_invitation"),
]
