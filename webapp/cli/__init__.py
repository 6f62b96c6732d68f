"""The subcommands of `hearken` that start no worker, one module each."""
