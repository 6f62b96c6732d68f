"""`hearken reset-password`: the way back in when no other admin can help."""

import argparse

from webapp.cli import server_setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("email", help="the address that the account signs in with")
    parser.add_argument(
        "--two-factor",
        action="store_true",
        help="also switch off its two-factor sign-in, when phone and recovery codes are lost",
    )
    server_setup.add_link_port(parser)
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.open_existing_server(args)
    from webapp.accounts import links, services
    from webapp.accounts.models import User, canonical_email
    from webapp.audit import trail
    from webapp.audit.rules import Action

    member = User.objects.filter(email=canonical_email(args.email), is_active=True).first()
    if member is None:
        raise SystemExit(f"hearken: no active account signs in as {args.email}.")
    them = trail.Subject(member.clinic_id, member.pk)
    if args.two_factor:
        services.reset_two_factor(member)
        trail.write_for_server(Action.CHANGED, "a member's two-factor sign-in, by command", them)
        print("Two-factor sign-in is off for this account, until it is set up again.")
    trail.write_for_server(Action.CHANGED, "a member's access, by printing a reset link", them)
    print("Open this link to choose a new password. It works once, within a day:")
    print(f"    {server_setup.address(args.port)}{links.for_password_reset(member)}")
    return 0
