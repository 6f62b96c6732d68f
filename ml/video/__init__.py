"""A recording's picture, made fit for a browser."""
