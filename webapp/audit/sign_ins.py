"""Sign-ins, and refused tries at an account that exists."""

from collections.abc import Mapping
from typing import Any

from webapp.accounts.models import User, canonical_email
from webapp.audit import trail
from webapp.audit.models import Means
from webapp.audit.rules import Action


def note_sign_in(user: User, **signal: Any) -> None:
    trail.write(Action.ENTERED, "", [trail.Subject(user.clinic_id)], by=user, means=Means.PAGE)


def note_wrong_password(credentials: Mapping[str, str], **signal: Any) -> None:
    email = canonical_email(credentials.get("username") or "")
    if member := User.objects.filter(email=email).first():
        note_refusal(member, "sign-in at the password")


def note_refusal(member: User, what: str) -> None:
    # Folded, so that a stranger cannot fill the trail.
    about = [trail.Subject(member.clinic_id, member.pk)]
    trail.write(Action.REFUSED, what, about, by=None, means=Means.LINK, folds_repeats=True)
