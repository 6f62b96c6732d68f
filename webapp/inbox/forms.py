from django import forms

from webapp.inbox.referrals import Tab


class QueueFilter(forms.Form):
    MINE, NOBODYS = "mine", "nobodys"

    tab = forms.ChoiceField(choices=Tab, required=False, widget=forms.HiddenInput)
    q = forms.CharField(label="Name", required=False, max_length=200)
    whose = forms.ChoiceField(
        label="Assigned to",
        required=False,
        choices=[("", "Anyone"), (MINE, "Me"), (NOBODYS, "Nobody")],
    )
