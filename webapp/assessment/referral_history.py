"""What a referral said, as sentences for the clinician to edit."""

from webapp.core.terms import worded_lazy
from webapp.patients.models import Patient
from webapp.triage.models import Course, Degree, Onset, Speaker, YesNo

HISTORY = {
    "onset": {
        Onset.EARLY: worded_lazy("Stuttering began at 3½ or younger."),
        Onset.LATER: worded_lazy("Stuttering began after the age of 3½, and before 13."),
        Onset.AFTER_CHILDHOOD: worded_lazy("Stuttering began at 13 or older."),
    },
    "was_sudden": {YesNo.YES: "It began suddenly.", YesNo.NO: "It did not begin suddenly."},
    "course": {
        Course.RECENT: "At referral it had gone on for less than 6 months.",
        Course.IMPROVING: "At referral it had gone on for 6 months or more, and was easing.",
        Course.PERSISTING: "At referral it had gone on for 6 months or more, without easing.",
    },
    "family_history": {
        YesNo.YES: worded_lazy("Someone else in the family has stuttered."),
        YesNo.NO: worded_lazy("No one else in the family is known to have stuttered."),
    },
    "weaker_skills": {YesNo.YES: "Other parts of speech or language were said to be hard too."},
    "neurological_signs": {YesNo.YES: "The referral reported possible neurological signs."},
    "serious_distress": {YesNo.YES: "The referral reported serious distress."},
}


def history_of(patient: Patient) -> str:
    referral = patient.referrals.exclude(received_at=None).first()
    if referral is None:
        return ""
    said = [
        str(sentence)
        for question, sentences in HISTORY.items()
        if (sentence := sentences.get(getattr(referral, question)))  # type: ignore[attr-defined]
    ]
    who = "they" if referral.speaker == Speaker.SELF else "the family"
    asked = {"how worried they were": referral.concern, "how much it affects life": referral.impact}
    degrees = [
        f"Asked {question}, {who} said “{Degree(answer).label.lower()}”."
        for question, answer in asked.items()
        if answer
    ]
    remarks = [f"{who.capitalize()} wrote: “{referral.remarks}”"] if referral.remarks else []
    return "\n".join(filter(None, [" ".join(said), " ".join(degrees), *remarks]))
