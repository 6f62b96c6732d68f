"""Editing a record that a colleague may change while the form is open."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.db import connection, transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse

from webapp.core import locks
from webapp.core.forms import plain_label

View = Callable[..., HttpResponse]

CHANGED = (
    "While you had this open, it was changed to {}. Your own words or choice are below, "
    "and nothing is saved yet. Save again to use them."
)


def editing(view: View) -> View:
    """For the view of an `EditForm`: a post reads, compares and writes with none in between."""

    @wraps(view)
    def one_at_a_time(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with transaction.atomic():
            locks.hold(request.path)
            return view(request, *args, **kwargs)

    one_at_a_time.__dict__["is_editing"] = True
    return one_at_a_time


class EditForm(forms.BaseForm):
    """Carries what each field showed. It goes before `Form` or `ModelForm` among the bases.

    A field that the user left alone takes the record's value of now. One that both they and a
    colleague changed is refused once, with the colleague's value beside what they typed.
    """

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        instance = kwargs.get("instance")
        if data is not None and instance:
            _lock_and_reread(instance)
        super().__init__(data, *args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True
            if not (instance and instance._state.adding):
                # Or Back would put old ticks into a fresh page, and they would pass for changes.
                field.widget.attrs |= {"autocomplete": "off", "data-edit": True}

    def full_clean(self) -> None:
        clashes = self._take_up_changes() if self.is_bound else []
        super().full_clean()
        for field in clashes:
            self.add_error(field.name, CHANGED.format(_described(field)))

    def _take_up_changes(self) -> list[forms.BoundField]:
        """Brings the posted data up to date, and returns the fields that both have changed."""
        data = self.data = self.data.copy()  # type: ignore[attr-defined]
        clashes = []
        for field in self:
            if field.html_initial_name not in data:
                continue
            shown, typed = (_text(field, v) for v in (data[field.html_initial_name], field.data))
            stored = data[field.html_initial_name] = _stored(field)
            if stored != shown == typed:
                data[field.html_name] = stored
            elif stored not in (shown, typed):
                clashes.append(field)
        return clashes


def _lock_and_reread(record: Model) -> None:
    """Saving writes every column, and another page may have changed one since the view read it."""
    if connection.in_atomic_block and not record._state.adding:
        rows = type(record)._base_manager.select_for_update(no_key=True)
        record.refresh_from_db(from_queryset=rows)


def _stored(field: forms.BoundField) -> str:
    return _text(field, field.field.prepare_value(field.initial))


def _text(field: forms.BoundField, value: Any) -> str:
    if isinstance(field.field, forms.BooleanField):
        return str(field.field.to_python(value))
    # A browser sends every line break as CRLF.
    return "" if value is None else str(value).strip().replace("\r\n", "\n")


def _described(field: forms.BoundField) -> str:
    stored = _stored(field)
    labels = {str(key): plain_label(label) for key, label in getattr(field.field, "choices", ())}
    shown = labels.get(stored, stored)
    return f"“{shown}”" if shown else "nothing"
