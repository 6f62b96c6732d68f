"""A redirect follows a refusal as well as a change. What the member is told tells them apart."""

from django.contrib import messages
from django.contrib.messages.storage.session import SessionStorage
from django.http import HttpRequest


class NotedMessages(SessionStorage):
    def add(self, level: int, message: str, extra_tags: str | None = "") -> None:
        self.request.__dict__.setdefault("message_levels", set()).add(level)
        super().add(level, message, extra_tags)


def was_turned_down(request: HttpRequest) -> bool:
    """Whether this request's view gave an error, and claimed no success beside it."""
    levels = request.__dict__.get("message_levels", ())
    return messages.ERROR in levels and messages.SUCCESS not in levels
