from datetime import date
from html import unescape
from typing import TYPE_CHECKING

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.functional import keep_lazy
from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DateField(forms.DateField):
    """Takes only year-month-day, as a browser's picker sends it: 03/04/2020 is ambiguous."""

    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    input_formats = ("%Y-%m-%d",)
    default_error_messages = {"invalid": "Enter the date as year-month-day, like 2020-04-23."}


def submitted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to: nothing until it has been posted."""
    return request.POST if request.method == "POST" else None


@keep_lazy(SafeString)
def explained(label: "StrOrPromise", explanation: "StrOrPromise") -> str:
    """A choice's label with a line of help beneath it."""
    return format_html('<span>{} <span class="hint">{}</span></span>', label, explanation)


def plain_label(label: object) -> str:
    """A choice's label without the help that `explained` gave it."""
    text = str(label)
    if not isinstance(text, SafeString):
        return text
    return unescape(strip_tags(text.partition(' <span class="hint">')[0]))


# An earlier year is a slip of the keyboard, such as 0019 for 2019.
EARLIEST_DATE = date(1900, 1, 1)


def validate_past(day: date) -> None:
    if day > timezone.localdate():
        raise forms.ValidationError("This date is in the future.")
    if day < EARLIEST_DATE:
        raise forms.ValidationError("Check the year, and give all four digits.")
