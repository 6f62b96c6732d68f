"""Recordings as users bring them, turned into samples."""
