"""All that is held on one person, as a streamed zip.

An app adds files to read by the function `documents` in its module `exported`. A model whose
rows two people can hold names, in `EXPORTED_ONLY_TO`, the key to the one whom they are about.
"""

import json
from base64 import b64encode
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model
from zipstream import ZIP_DEFLATED, ZIP_STORED, ZipStream

from webapp.accounts.models import User
from webapp.audit import reading
from webapp.audit.models import AuditEntry
from webapp.core.app_modules import modules_named
from webapp.core.people import Holdings, Person
from webapp.core.upload_handler import extension_of
from webapp.recordings.models import Sample

FOLDER = "hearken-record"
README = """\
Everything that Hearken holds on one person, with what was deleted or excluded but not yet erased.

reports/          each session's report and transcript, to read. A report that no clinician has
                  signed is marked as a draft. The latest has the chart of their progress.
files/            the recordings and transcripts as they were given, and the copies made to play.
records/          every stored record, one JSON file for each kind. Times are in UTC. A "draft" is
                  a machine's count, and a "signoff" is one that a clinician has signed.
team.json         the names of the clinic's team, by the ids that the records use.
programmes.json   the names of its programmes, likewise.
audit-trail.csv   who viewed, played, changed or exported any of it.

Other people may be heard or named here. Check before you pass it on, and send it securely.
"""


class _Encoder(DjangoJSONEncoder):
    def default(self, value: Any) -> Any:
        is_binary = isinstance(value, bytes | memoryview)
        return b64encode(value).decode() if is_binary else super().default(value)


def as_zip(person: Person, viewer: User) -> Iterator[bytes]:
    held = Holdings(person)
    archive = ZipStream(compress_type=ZIP_DEFLATED)
    archive.add(README, f"{FOLDER}/README.txt")
    for model in held.ids:
        archive.add(
            _records(held, model, person), f"{FOLDER}/records/{model._meta.label_lower}.json"
        )
    team = viewer.clinic.members.values("id", "name")
    archive.add(_json(list(team)), f"{FOLDER}/team.json")
    programmes = viewer.clinic.programmes.values("id", "name")
    archive.add(_json(list(programmes)), f"{FOLDER}/programmes.json")
    entries = AuditEntry.objects.filter(person_id=person.pk)
    archive.add(reading.as_csv(entries), f"{FOLDER}/audit-trail.csv")
    for module in modules_named("exported"):
        for name, content in module.documents(person, viewer):
            archive.add(content, f"{FOLDER}/{name}")
            yield from archive.all_files()
    yield from _with_files(archive, held)
    yield from archive.finalize()


def _records(held: Holdings, model: type[Model], person: Person) -> Iterator[bytes]:
    """One row at a time, since each can hold a three-hour analysis."""
    columns = [field.attname for field in model._meta.fields if not field.name.endswith("_hash")]
    own = {key: person} if (key := getattr(model, "EXPORTED_ONLY_TO", "")) else {}
    batches = (batch.filter(**own).values(*columns) for batch in held.rows(model))
    rows = (row for batch in batches for row in batch.iterator(1))
    yield b"["
    for number, row in enumerate(rows):
        yield b",\n" * bool(number) + _json(row)
    yield b"]\n"


def _with_files(archive: ZipStream, held: Holdings) -> Iterator[bytes]:
    # A recording is stored with no suffix, and a player needs one.
    suffixes = {
        stored: extension_of(given)
        for samples in held.rows(Sample)
        for stored, given in samples.values_list("original", "original_name")
        if not PurePosixPath(stored).suffix
    }
    missing = []
    for name in held.file_names():
        if not default_storage.exists(name):
            missing.append(name)
            continue
        with default_storage.open(name) as file:
            path = f"{FOLDER}/files/{name}{suffixes.get(name, '')}"
            archive.add(file.chunks(), path, size=file.size, compress_type=ZIP_STORED)
            yield from archive.all_files()
    if missing:
        lines = ["These files should be in the server's storage, and are not:", *missing, ""]
        archive.add("\n".join(lines), f"{FOLDER}/MISSING.txt")


def _json(value: Any) -> bytes:
    return json.dumps(value, cls=_Encoder, ensure_ascii=False).encode(errors="replace")
