from axes.utils import reset as lift_lockout
from django.db import transaction

from webapp.accounts import links
from webapp.accounts.models import Clinic, OneTimeLink, Role, User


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
def reset_password(link: OneTimeLink, password: str) -> None:
    assert link.member
    links.redeem(link)
    link.member.set_password(password)
    link.member.save(update_fields=["password"])
    lift_lockout(username=link.member.email)


@transaction.atomic
def change_membership(member: User, *, role: str, is_active: bool) -> None:
    member.role, member.is_active = role, is_active
    member.save(update_fields=["role", "is_active"])
    # A link made while an admin must not be a way back in afterwards.
    if not (member.is_admin and is_active):
        member.issued_links.all().delete()
    if not is_active:
        member.reset_links.all().delete()
