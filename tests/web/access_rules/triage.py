from tests.inbox import ago, make_home_link
from tests.referrals import make_referral
from tests.web.access_rules import ADMINS, ANYONE, CLINICIANS, MEMBERS, OUTSIDER
from webapp.triage import alerts, wordings
from webapp.triage.models import ReferralSettings

BY_FAMILY_LINK = [
    "family",
    "family_consent",
    "family_question",
    "family_home",
    "family_code",
    "family_forget",
    "family_rating",
    "family_microphone",
    "family_tasks",
    "family_record",
    "family_upload",
    "family_sent",
]
OF_HOME_LINK = ["change_home_link", "renew_home_code", "follow_up_ratings"]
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
    **dict.fromkeys(OF_HOME_LINK, CLINICIANS),
    "read_alerts": CLINICIANS | OUTSIDER,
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
    home = make_home_link(team, sample.session.patient)
    home.devices.create(token_hash="made up")
    alerts.note_comment(home, ago(0), "Secretnote")
    return {
        "referral_id": link.referral_id,
        "family_link_id": link.pk,
        "wording_id": wordings.wording_of(team.clinic).pk,
        "page_code": ReferralSettings.objects.create(clinic=team.clinic, is_public=True).page_code,
        **dict.fromkeys(BY_FAMILY_LINK, family),
        **{name: {"token": home.token} for name in ("family_home", "family_code", "family_rating")},
        **{name: {"family_link_id": home.pk} for name in OF_HOME_LINK},
    }
