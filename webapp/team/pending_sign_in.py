"""Between a right password and the second step. Nobody is signed in until both are done."""

from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from webapp.accounts.models import User

# Time to fetch a phone, or the recovery codes.
PATIENCE = timedelta(minutes=10)
_KEY = "awaits_code"


@dataclass(frozen=True, slots=True)
class PendingSignIn:
    member: User
    destination: str


def remember(request: HttpRequest, member: User, destination: str) -> None:
    request.session.cycle_key()
    request.session[_KEY] = {
        "member": str(member.pk),
        "password_hash": member.get_session_auth_hash(),
        "until": (timezone.now() + PATIENCE).timestamp(),
        "destination": destination,
    }


def recall(request: HttpRequest) -> PendingSignIn | None:
    kept = request.session.get(_KEY)
    if not kept or kept["until"] < timezone.now().timestamp():
        return None
    member = User.objects.filter(pk=kept["member"], is_active=True).first()
    if member is None or member.get_session_auth_hash() != kept["password_hash"]:
        return None
    return PendingSignIn(member, kept["destination"])


def forget(request: HttpRequest) -> None:
    del request.session[_KEY]
