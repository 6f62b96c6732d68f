"""The Django project: one app a subject, and the `hearken` command."""
