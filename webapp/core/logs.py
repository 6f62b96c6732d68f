"""Logs say where an error arose and never its text, which can quote a patient's words."""

import copy
import logging
import re
import traceback
from typing import Any

from django.http import HttpRequest

OWN_LOGGERS = ("webapp", "workers", "ml")
# It names the host that was asked for, which is how a wrong HEARKEN_URL is found.
HOST_LOGGER = "django.security.DisallowedHost"


def trace_without_text(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


class DiscreetFormatter(logging.Formatter):
    """Libraries put errors' text into their messages, and addresses, which hold secret links."""

    def format(self, record: logging.LogRecord) -> str:
        discreet = copy.copy(record)
        discreet.msg, discreet.args, discreet.exc_text = _message(record), None, None
        return super().format(discreet)

    def formatException(self, ei: Any) -> str:
        return trace_without_text(ei[1]) if ei[1] else ""


def _message(record: logging.LogRecord) -> str:
    source, request = record.name.partition(".")[0], getattr(record, "request", None)
    if source in OWN_LOGGERS or record.name == HOST_LOGGER:
        return record.getMessage()
    if isinstance(request, HttpRequest):
        route = f"/{request.resolver_match.route}" if request.resolver_match else "an address"
        return f"{record.name}: {getattr(record, 'status_code', 'fault')} at {route}"
    if record.exc_info:
        return f"{record.name}: an error"
    if source == "waitress":
        return re.sub(r"(?<!\S)/.*", "an address", record.getMessage())
    return record.getMessage()
