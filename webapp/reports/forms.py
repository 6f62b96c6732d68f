from django import forms

from ml.report.readers import Reader
from webapp.core.forms import explained
from webapp.core.terms import worded_lazy

READERS = [
    (
        Reader.FAMILY,
        explained(worded_lazy("The family or patient"), "Plain words, on a page or two"),
    ),
    (Reader.SCHOOL, explained("A school", "The same, without the history")),
    (Reader.COLLEAGUE, explained("A colleague", "With the tables, charts and method")),
]


class DayForm(forms.Form):
    day = forms.DateField()


class DownloadForm(forms.Form):
    reader = forms.TypedChoiceField(
        label="Who will read it?",
        choices=READERS,
        coerce=Reader,
        widget=forms.RadioSelect,
        initial=Reader.FAMILY,
        required=False,
        empty_value=Reader.COLLEAGUE,
    )
    transcript = forms.BooleanField(
        label="Add the marked transcript",
        help_text="Read it first: it holds whatever was said, but for stretches that you left out.",
        widget=forms.CheckboxInput(attrs={"value": "1"}),
        required=False,
    )
