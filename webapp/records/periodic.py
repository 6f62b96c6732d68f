from webapp.records.deletion import purge_expired


def hourly() -> None:
    purge_expired()
