"""Logs say where an error arose and never its text, which can quote a patient's words."""

import logging
import traceback
from typing import Any


def trace_without_text(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


class DiscreetFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return trace_without_text(ei[1])
