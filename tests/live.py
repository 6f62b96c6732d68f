"""A page that records in the room, played by a test."""

import io
from uuid import uuid4

from django.urls import reverse

from webapp.live.models import LiveRecording


class Recorder:
    def __init__(self, client, patient, sound):
        self.client, self.sound, self.key = client, sound, str(uuid4())
        page = client.post(reverse("record_patient", args=[patient.pk]))["Location"]
        self.id = page.split("/")[-2]

    @property
    def row(self):
        return LiveRecording.objects.get(pk=self.id)

    def url(self, name):
        return reverse(name, args=[self.id])

    def send(self, start=0, end=None, **fields):
        piece = io.BytesIO(self.sound[start:end])
        piece.name = "blob"
        usual = {"key": self.key, "activity": "conversation", "length_ms": 3000, "is_live": True}
        fields = {"offset": start, "sound": piece, **usual, **fields}
        return self.client.post(self.url("deliver_sound"), fields)

    def stop(self, start=0, **fields):
        return self.send(start, is_live=False, size=len(self.sound), **fields)
