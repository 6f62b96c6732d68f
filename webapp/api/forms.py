from django import forms

from webapp.core.forms import explained
from webapp.core.terms import worded_lazy


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=80)
    may_write = forms.TypedChoiceField(
        label="It may",
        choices=[
            ("read", explained("Only read", "Whatever your role lets you see.")),
            (
                "write",
                explained("Read and add", worded_lazy("Also adds patients, sessions and samples.")),
            ),
        ],
        coerce=lambda choice: choice == "write",
        initial="read",
        widget=forms.RadioSelect,
    )
    days = forms.TypedChoiceField(
        label="It expires after",
        choices=[(7, "A week"), (90, "90 days"), (365, "A year")],
        coerce=int,
        initial=90,
    )
