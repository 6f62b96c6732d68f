from typing import Any

from django import forms

from ml.audio.container import MAX_SECONDS
from webapp.live.activities import ACTIVITIES
from webapp.live.receiving import Delivery

# A page that has fallen behind catches up in pieces of this size.
PART_BYTES = 2**20
# Three hours of severe stuttering holds some 6,000.
MAX_TAPS = 10_000
MAX_MS = MAX_SECONDS * 1000


class DeliveryForm(forms.Form):
    key = forms.UUIDField()
    offset = forms.IntegerField(min_value=0)
    sound = forms.FileField(required=False, allow_empty_file=True)
    length_ms = forms.IntegerField(min_value=0)
    activity = forms.ChoiceField(choices=[(name, name) for name in ACTIVITIES])
    taps = forms.RegexField(r"\A(\d{1,8}-\d{1,8}( |\Z))*\Z", required=False)
    is_live = forms.BooleanField(required=False)
    # Of the whole, once Stop has been pressed.
    size = forms.IntegerField(min_value=0, required=False)

    def clean_sound(self) -> bytes:
        sound = self.cleaned_data["sound"]
        return sound.read(PART_BYTES) if sound else b""

    def clean_taps(self) -> list[list[int]]:
        """Each as the time that the key went down, a hyphen, and the time that it came up."""
        pairs = self.cleaned_data["taps"].split()[:MAX_TAPS]
        return [sorted(min(int(ms), MAX_MS) for ms in pair.split("-")) for pair in pairs]

    @property
    def delivery(self) -> Delivery:
        data: dict[str, Any] = self.cleaned_data
        return Delivery(
            key=str(data["key"]),
            offset=data["offset"],
            sound=data["sound"],
            length_ms=min(data["length_ms"], MAX_MS),
            activity_name=data["activity"],
            taps=data["taps"],
            is_live=data["is_live"],
        )
