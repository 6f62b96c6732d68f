"""The `hearken` command, with the subcommands that start a worker. The rest are in webapp.cli."""
