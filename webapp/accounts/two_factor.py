"""Codes from an authenticator app, and recovery codes for when the phone is lost."""

import hashlib
import re
import secrets
from base64 import b32encode

from django.db import transaction
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from ml.types import InputError
from webapp.accounts import sign_ins
from webapp.accounts.models import User

RECOVERY_CODES = 10
# No letter or digit that is easily read as another. Twelve of them make 59 bits.
RECOVERY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
RECOVERY_LENGTH = 12
GROUP = 4

WRONG = "That code is wrong, or has been used. Try the next one that the app shows."
TOO_SOON = "Each wrong code doubles the wait before the next try. Wait a little, then try again."


def is_on(member: User) -> bool:
    return TOTPDevice.objects.filter(user=member, confirmed=True).exists()


def members_with_it(members: list[User]) -> set[User]:
    devices = TOTPDevice.objects.filter(user__in=members, confirmed=True)
    return {device.user for device in devices.select_related("user")}


def is_owed(member: User) -> bool:
    return member.clinic.requires_two_factor and not is_on(member)


def unconfirmed_device(member: User) -> TOTPDevice:
    """The same one until it is confirmed, so that a reload does not undo a scan."""
    waiting = TOTPDevice.objects.filter(user=member, confirmed=False).first()
    return waiting or TOTPDevice.objects.create(user=member, confirmed=False, name="app")


def key_to_type(device: TOTPDevice) -> str:
    return _grouped(b32encode(device.bin_key).decode(), " ")


def confirm(device: TOTPDevice, typed: str) -> list[str]:
    """Makes this the member's one device, ends their sign-ins, and gives their recovery codes."""
    if refusal := _refusal(device, _plain(typed)):
        raise InputError(refusal)
    with transaction.atomic():
        TOTPDevice.objects.filter(user=device.user).exclude(pk=device.pk).delete()
        TOTPDevice.objects.filter(pk=device.pk).update(confirmed=True)
        sign_ins.end_all(device.user)
        return renew_recovery_codes(device.user)


def check(member: User, typed: str) -> None:
    """Accepts a code from the app or a recovery code, and either only once."""
    code = _plain(typed)
    model, token = (StaticDevice, _hash(code)) if is_recovery_code(code) else (TOTPDevice, code)
    with transaction.atomic():
        device = model.objects.select_for_update().filter(user=member, confirmed=True).first()
        refusal = _refusal(device, token) if device else WRONG
    # Outside the transaction, which must keep the count of wrong tries.
    if refusal:
        raise InputError(refusal)


def is_recovery_code(typed: str) -> bool:
    return len(_plain(typed)) == RECOVERY_LENGTH


@transaction.atomic
def renew_recovery_codes(member: User) -> list[str]:
    StaticDevice.objects.filter(user=member).delete()
    device = StaticDevice.objects.create(user=member, name="recovery")
    codes = [
        "".join(secrets.choice(RECOVERY_ALPHABET) for _ in range(RECOVERY_LENGTH))
        for _ in range(RECOVERY_CODES)
    ]
    StaticToken.objects.bulk_create(StaticToken(device=device, token=_hash(c)) for c in codes)
    return [_grouped(code, "-") for code in codes]


def recovery_codes_left(member: User) -> int:
    return StaticToken.objects.filter(device__user=member).count()


@transaction.atomic
def switch_off(member: User) -> None:
    TOTPDevice.objects.filter(user=member).delete()
    StaticDevice.objects.filter(user=member).delete()


def _refusal(device: TOTPDevice | StaticDevice, token: str) -> str:
    is_allowed, _ = device.verify_is_allowed()
    if not is_allowed:
        return TOO_SOON
    return "" if device.verify_token(token) else WRONG


def _plain(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed).lower()


def _grouped(code: str, separator: str) -> str:
    return separator.join(code[start : start + GROUP] for start in range(0, len(code), GROUP))


def _hash(code: str) -> str:
    width = StaticToken._meta.get_field("token").max_length
    return hashlib.sha256(code.encode()).hexdigest()[:width]
