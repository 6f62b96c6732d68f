import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connection

logger = logging.getLogger(__name__)


@contextmanager
def errors_logged(*, keep_connection: bool = False) -> Iterator[None]:
    """For work that will come round again. An idle thread should hold no database connection."""
    try:
        yield
    except DatabaseError as error:
        logger.warning("The database failed (%s). The worker will try again.", type(error).__name__)
        keep_connection = False
    except Exception:
        logger.exception("The worker met an error, and will try again.")
    finally:
        if not keep_connection:
            connection.close()
