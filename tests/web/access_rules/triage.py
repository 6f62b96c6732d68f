from tests.referrals import make_referral
from tests.web.access_rules import ADMINS, ANYONE, CLINICIANS, MEMBERS, OUTSIDER
from webapp.triage import wordings
from webapp.triage.models import ReferralSettings

BY_FAMILY_LINK = [
    "family",
    "family_consent",
    "family_question",
    "family_rating",
    "family_microphone",
    "family_tasks",
    "family_record",
    "family_upload",
    "family_sent",
]
ALLOWED = {
    "triage": MEMBERS | OUTSIDER,
    "invite_family": MEMBERS | OUTSIDER,
    "referral": MEMBERS,
    "claim_referral": CLINICIANS,
    "assign_referral": CLINICIANS,
    "comment_on_referral": CLINICIANS,
    "decide_referral": CLINICIANS,
    "reopen_referral": CLINICIANS,
    "invite_family_again": MEMBERS,
    "ask_for_sample": CLINICIANS,
    "write_to_family": CLINICIANS,
    "home_link": CLINICIANS,
    "revoke_family_link": MEMBERS,
    "triage_settings": ADMINS | OUTSIDER,
    "consent_wording": MEMBERS,
    "public_referral": ANYONE,
    **dict.fromkeys(BY_FAMILY_LINK, ANYONE),
}
STATUSES = {"family_upload": [422]}


def values(team, sample):
    link = make_referral(team, "Secretname Referred", remarks="Secretnote")
    family = {"token": link.token, "step": "speaker", "activity": "topic"}
    return {
        "referral_id": link.referral_id,
        "family_link_id": link.pk,
        "wording_id": wordings.wording_of(team.clinic).pk,
        "page_code": ReferralSettings.objects.create(clinic=team.clinic, is_public=True).page_code,
        **dict.fromkeys(BY_FAMILY_LINK, family),
    }
