"""What a family's answers mean to a clinician. Factors are listed, and never added up."""

from webapp.triage.models import Course, Onset, Referral, Sex, YesNo

# The age from which the questionnaire counts an onset as after childhood.
CHILDHOOD_ENDS_MONTHS = 13 * 12


def persistence_factors(referral: Referral) -> list[str]:
    """Those that the family reported. A person's sex says nothing once they are grown."""
    present = {
        "Boy": referral.sex == Sex.MALE and not may_be_grown(referral),
        "Family history": referral.family_history == YesNo.YES,
        "Onset after 3½": referral.onset in (Onset.LATER, Onset.AFTER_CHILDHOOD),
        "6 months or more without easing": referral.course == Course.PERSISTING,
        "Other speech or language needs": referral.weaker_skills == YesNo.YES,
    }
    return [name for name, applies in present.items() if applies]


def may_be_grown(referral: Referral) -> bool:
    """A referral that was accepted early may have no birth date."""
    age_months = referral.patient.age_months
    return age_months is None or age_months >= CHILDHOOD_ENDS_MONTHS


def urgent_flags(referral: Referral) -> list[str]:
    late, sudden = referral.onset == Onset.AFTER_CHILDHOOD, referral.was_sudden == YesNo.YES
    present = {
        "Sudden onset after childhood": late and sudden,
        # Half of the sign is reported, and the family could not rule out the other half.
        "Possibly sudden onset after childhood": (late and referral.was_sudden == YesNo.UNSURE)
        or (sudden and may_be_grown(referral) and referral.onset == Onset.UNSURE),
        "Neurological signs": referral.neurological_signs == YesNo.YES,
        "Serious distress": referral.serious_distress == YesNo.YES,
    }
    return [name for name, applies in present.items() if applies]


def doubts(referral: Referral) -> list[str]:
    """Urgent signs that the family neither reported nor ruled out."""
    answers = {
        "neurological signs": referral.neurological_signs,
        "serious distress": referral.serious_distress,
    }
    return [f"Not sure about {sign}" for sign, said in answers.items() if said == YesNo.UNSURE]


def signs_to_weigh(referral: Referral) -> str:
    """What a clinician must have seen before deciding."""
    return ", ".join([*urgent_flags(referral), *doubts(referral)])
