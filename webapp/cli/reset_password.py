"""`hearken reset-password`: the way back in when no other admin can help."""

import argparse

from webapp.cli import server_setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("email", help="the address that the account signs in with")
    server_setup.add_link_port(parser)
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.open_existing_server(args)
    from webapp.accounts import links
    from webapp.accounts.models import User, canonical_email

    member = User.objects.filter(email=canonical_email(args.email), is_active=True).first()
    if member is None:
        raise SystemExit(f"hearken: no active account signs in as {args.email}.")
    print("Open this link to choose a new password. It works once, within a day:")
    print(f"    {server_setup.address(args.port)}{links.for_password_reset(member)}")
    return 0
