from pathlib import Path
from typing import Any

from django import forms
from django.utils.dateformat import format as format_date

from ml.formats.transcript import read_text
from ml.types import InputError
from webapp.imports import table
from webapp.imports.dates import DateOrder
from webapp.imports.preview import AmbiguousDate

LIMITS = f"{table.MAX_PATIENTS:,} patients and {table.MAX_BYTES // 2**20} MB"


class ListUploadForm(forms.Form):
    file = forms.FileField(
        label="Patient list",
        help_text=f"A CSV file of up to {LIMITS}.",
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,text/csv"}),
    )

    def clean_file(self) -> str:
        """The file's text."""
        upload = self.cleaned_data["file"]
        if upload.size > table.MAX_BYTES:
            raise forms.ValidationError(f"The file is over the limit of {LIMITS}. Split it.")
        try:
            text = read_text(Path(upload.temporary_file_path()))
            table.read_table(text)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return text.replace("\0", " ")  # which no form field can carry


class ListForm(forms.Form):
    """Carries the list from the preview to the import, so that nothing is kept in between."""

    text = forms.CharField(strip=False, widget=forms.HiddenInput)
    order = forms.TypedChoiceField(
        choices=DateOrder.choices,
        coerce=DateOrder,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
        help_text="Every date in the list is read the same way.",
    )

    def ask(self, question: AmbiguousDate) -> None:
        order: Any = self["order"]
        order.label = f"Which date is “{question.text}”, on line {question.line}?"
        order.field.choices = [
            (each.value, f"{format_date(question.readings[each], 'j F Y')}: the {each} comes first")
            for each in DateOrder
        ]
