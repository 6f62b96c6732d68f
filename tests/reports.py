"""Signing a made-up sample, and reading a PDF."""

import io
import os
from pathlib import Path
from uuid import uuid4

from pypdf import PdfReader

from tests import clinic
from webapp.recordings.models import Sample
from webapp.review import editing, signing


def review_of(sample):
    return signing.review_in_hand(Sample.objects.get(pk=sample.pk))


def edit(sample, action, **fields):
    change = {"id": uuid4().hex, "action": action, **fields}
    assert not editing.save_edits(review_of(sample), [change], by=sample.added_by).refused


def sign(sample, **fields):
    clinic.sign(sample, **fields)
    return Sample.objects.get(pk=sample.pk)


def pages_of(pdf, name=None):
    """Each page's text. SCREENSHOTS names a folder to keep the named PDFs in."""
    if name and (folder := os.environ.get("SCREENSHOTS")):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, f"{name}.pdf").write_bytes(pdf)
    pages = (page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    unseen = dict.fromkeys(map(ord, "\u200b\u2060\u2068\u2069"))
    return [" ".join(page.translate(unseen).split()) for page in pages]
