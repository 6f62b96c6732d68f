from webapp.live import receiving


def hourly() -> None:
    receiving.settle_abandoned()
