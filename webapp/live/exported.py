"""A recording that was never ended has no file yet, so a person's export is given one."""

from collections.abc import Iterator

from webapp.accounts.models import User
from webapp.core.people import Person
from webapp.live import receiving
from webapp.patients.models import Patient


def documents(person: Person, viewer: User) -> Iterator[tuple[str, bytes]]:
    for each in person.live_recordings.exclude(received=0) if isinstance(person, Patient) else ():
        name = f"files/unfinished/{each.pk}/{receiving.file_name_of(each)}"
        yield name, b"".join(receiving.sound_of(each))
