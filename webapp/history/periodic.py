from webapp.history.deletion import purge_expired


def hourly() -> None:
    purge_expired()
