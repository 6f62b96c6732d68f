from webapp.portal import uploads


def hourly() -> None:
    uploads.purge_stale()
