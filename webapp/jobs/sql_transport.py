"""Kombu's SQL transport, which is the broker of a server that has no Redis."""

import time
from typing import Any

from kombu.transport import sqlalchemy

POLL_SECONDS = 0.25


class Channel(sqlalchemy.Channel):
    def close(self) -> None:
        """Kombu leaves the session open, and a few would use up SQLAlchemy's pool."""
        super().close()
        if self._session is not None:
            self._session.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: Any = None, **_: Any) -> None:
        """Poll once. Celery asks for two seconds, during which it cannot go back to a queue."""
        try:
            super().drain_events(connection, timeout=0)
        except TimeoutError:
            time.sleep(POLL_SECONDS)
            raise
