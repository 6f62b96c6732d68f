"""`hearken add-clinic`: a link with which a new clinic's admin sets it up."""

import argparse

from webapp.cli import server_setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    server_setup.add_link_port(parser)
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.open_existing_server(args)
    from webapp.accounts import links

    print("Give this link to the new clinic's admin. It works once, within a day:")
    print(f"    {server_setup.address(args.port)}{links.for_further_clinic()}")
    return 0
