from webapp.accounts.models import User
from webapp.audit.rules import UNRECORDED, change

RECORDS = {"member_id": User}
URLS = {
    # Sign-ins reach the trail by Django's signals.
    **dict.fromkeys(["home", "sign_in", "sign_in_code", "sign_out", "set_up"], UNRECORDED),
    **dict.fromkeys(["unlock", "activity", "two_factor", "forgot_password"], UNRECORDED),
    "join": change("the team, by accepting an invitation"),
    "own_details": change("their name or email"),
    "member_details": change("a member's name or email"),
    "change_password": change("their password"),
    "reset_password": change("a password, by a reset link"),
    "set_up_two_factor": change("their two-factor sign-in, by setting it up"),
    "renew_recovery_codes": change("their recovery codes"),
    "switch_off_two_factor": change("their two-factor sign-in, by switching it off"),
    "clinic_settings": change("the clinic's settings"),
    "sign_in_rules": change("the clinic's rules for signing in"),
    "team": change("the team, by an invitation"),
    "revoke_invitation": change("the team, by revoking an invitation"),
    "membership": change("who has a member's open work"),
    "duties": change("a member's title or duties"),
    "caseload_limit": change("which patients clinicians see"),
    "issue_reset_link": change("a member's access, by making a reset link"),
    "reset_two_factor": change("a member's two-factor sign-in, by resetting it"),
}
