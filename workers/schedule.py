"""Celery beat's scheduler. Every worker runs one, so no task in it may mind running twice."""

from celery import beat

from webapp.jobs import broker


class Scheduler(beat.Scheduler):
    # Celery's own producer would wait for ever for a broker that is down.
    producer = None

    def install_default_entries(self, data: object) -> None:
        """No results are kept, so none need cleaning up."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: None = None) -> None:
        try:
            broker.send(entry.task, broker.HOUSEKEEPING)
        except broker.BrokerError:
            self.app.tasks[entry.task]()
