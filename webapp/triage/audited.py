from webapp.audit.rules import UNRECORDED, change, page
from webapp.triage.models import FamilyLink, Referral

RECORDS = {"referral_id": Referral, "family_link_id": FamilyLink}
URLS = {
    "invite_family": change("the triage queue, by inviting a family"),
    "referral": page("a referral"),
    "claim_referral": change("a referral, by claiming it"),
    "assign_referral": page("a referral's clinician or priority"),
    "comment_on_referral": page("a comment on a referral"),
    "decide_referral": page("the decision on a referral"),
    "reopen_referral": change("a referral, by reopening it"),
    "invite_family_again": page("a new link for a family"),
    "ask_for_sample": page("a request for another sample"),
    "write_to_family": page("a message to a family"),
    "home_link": page("a link for home"),
    "revoke_family_link": change("a family's link, by revoking it"),
    "triage_settings": change("the settings for referrals"),
    "consent_wording": UNRECORDED,
    "public_referral": change("the triage queue, by starting a referral"),
    "family": UNRECORDED,
    "family_consent": change("consent, through a family's link"),
    "family_question": change("a referral's answers"),
    "family_rating": change("a daily rating"),
    "family_microphone": UNRECORDED,
    "family_tasks": change("a referral, by finishing it"),
    "family_record": UNRECORDED,
    "family_upload": change("a record, by sending a sample from home"),
    "family_sent": change("a sample from home, by saying how typical it is"),
}
