"""What the audit trail says of each URL. Every app declares its own, in a module `audited`.

That module has `URLS`, from a URL's name to its rule. It may also have `RECORDS`, from a URL
argument's name to the model whose id it holds, by which the trail finds whom a request is about.
"""

from dataclasses import dataclass, replace
from functools import cache

from django.db import models
from django.http import HttpRequest

from webapp.core.app_modules import modules_named


class Action(models.TextChoices):
    VIEWED = "viewed"
    PLAYED = "played"
    CHANGED = "changed"
    EXPORTED = "exported"
    ERASED = "erased"
    ENTERED = "entered", "Signed in"
    REFUSED = "refused", "Was refused"


@dataclass(frozen=True, slots=True)
class Rule:
    # Follows the action, as in "Played a recording". It never holds anything that a user typed.
    what: str
    on_get: Action | None
    on_post: Action | None
    # In place of `what`, for a post that was accepted.
    what_changed: str = ""
    detail: str = ""


def page(what: str, what_changed: str = "") -> Rule:
    """Opening it is a view, and a post that it accepts is a change."""
    return Rule(what, Action.VIEWED, Action.CHANGED, what_changed)


def change(what: str) -> Rule:
    """Only a post that it accepts is noted: its page shows nothing about anybody."""
    return Rule(what, None, Action.CHANGED)


def media(what: str) -> Rule:
    return Rule(what, Action.PLAYED, None)


def download(what: str) -> Rule:
    return Rule(what, Action.EXPORTED, Action.EXPORTED)


# It shows nothing about anybody, and changes nothing that an admin would ask about.
UNRECORDED = Rule("", None, None)


def about(request: HttpRequest, *records: models.Model) -> None:
    """Name whom a request is about where its URL does not: a new record, or a link's owner."""
    request.__dict__.setdefault("audited_records", []).extend(records)


def accepted(request: HttpRequest) -> None:
    """Say that a post made its change, where it is answered with a page and not a redirect."""
    request.__dict__["audited_as_accepted"] = True


def described(request: HttpRequest, *, what: str = "", detail: str = "") -> None:
    """Say more of a change than its URL's rule can. An erasure does not reach `detail`."""
    rule = request.__dict__["audit_rule"]
    request.__dict__["audit_rule"] = replace(rule, what_changed=what, detail=detail)


def unchanged(request: HttpRequest) -> None:
    """Say that a post changed nothing, where it is answered with a redirect all the same."""
    request.__dict__["audit_rule"] = UNRECORDED


def is_accepted(request: HttpRequest) -> bool:
    return "audited_as_accepted" in request.__dict__


def named_records(request: HttpRequest) -> list[models.Model]:
    return request.__dict__.get("audited_records", [])


@cache
def by_url_name() -> dict[str, Rule]:
    return {name: rule for module in modules_named("audited") for name, rule in module.URLS.items()}


@cache
def models_by_argument() -> dict[str, type[models.Model]]:
    declared = [getattr(module, "RECORDS", {}) for module in modules_named("audited")]
    return {name: model for records in declared for name, model in records.items()}
