from axes.utils import reset as lift_lockout
from django.db import transaction

from webapp.accounts import handover, links, sign_ins, two_factor
from webapp.accounts.models import DUTIES, Clinic, OneTimeLink, Role, User


@transaction.atomic
def found_clinic(
    link: OneTimeLink, clinic: Clinic, *, name: str, email: str, password: str
) -> User:
    links.redeem(link)
    clinic.save()
    return User.objects.create_user(
        clinic=clinic, role=Role.ADMIN, name=name, email=email, password=password
    )


@transaction.atomic
def accept_invitation(link: OneTimeLink, *, name: str, email: str, password: str) -> User:
    assert link.clinic
    links.redeem(link)
    return User.objects.create_user(
        clinic=link.clinic, role=link.role, name=name, email=email, password=password
    )


@transaction.atomic
def change_password(member: User, password: str) -> None:
    member.set_password(password)
    member.save(update_fields=["password"])
    member.reset_links.all().delete()


@transaction.atomic
def correct_details(member: User, *, is_new_email: bool) -> None:
    member.save(update_fields=["name", "email"])
    if is_new_email:
        # They went to the old address, which may be someone else's.
        member.reset_links.all().delete()


@transaction.atomic
def reset_password(link: OneTimeLink, password: str) -> None:
    assert link.member
    links.redeem(link)
    change_password(link.member, password)
    # Whoever knew the old password could have made these.
    link.member.api_tokens.all().delete()
    lift_lockout(username=link.member.email)


@transaction.atomic
def reset_two_factor(member: User) -> None:
    """For a lost phone, which may well be signed in."""
    two_factor.switch_off(member)
    sign_ins.end_all(member)


@transaction.atomic
def change_membership(member: User, *, role: str, is_active: bool, successor: User) -> None:
    member.role, member.is_active, member.successor = role, is_active, None
    member.is_student &= role == Role.CLINICIAN
    member.is_lead &= member.is_clinical
    member.is_supervisor &= member.is_clinical
    member.save(update_fields=["role", "is_active", "successor", *DUTIES])
    if not member.can_take_work:
        handover.hand_on(member, successor)
    # A link made while an admin must not be a way back in afterwards.
    if not (member.is_admin and is_active):
        member.issued_links.all().delete()
    if not is_active:
        member.reset_links.all().delete()
        member.api_tokens.all().delete()
        # Or they would open again if the member came back.
        sign_ins.end_all(member)
