"""What a column of a patient list can be."""

from dataclasses import dataclass

from django.db import models

MAX_CONTACTS = 4


class Meaning(models.TextChoices):
    NOTHING = "", "Not imported"
    NAME = "name", "Full name"
    GIVEN = "given", "First name"
    MIDDLE = "middle", "Middle name"
    FAMILY = "family", "Last name"
    BIRTH_DATE = "birth_date", "Date of birth"
    LANGUAGES = "languages", "Languages"
    RECORD_NUMBER = "record_number", "Record number"
    CLINICIAN = "clinician", "Clinician"
    STATUS = "status", "Status"
    STATUS_SINCE = "status_since", "Status since"
    WAITING_SINCE = "waiting_since", "Waiting since, for those who wait"
    PRIORITY = "priority", "Priority on the waiting list"
    PROGRAMME = "programme", "Programme"
    DUE_ON = "due_on", "Next due"
    CONTACT_NAME = "contact_name", "Contact’s name"
    CONTACT_RELATION = "contact_relation", "Contact’s relation"
    CONTACT_PHONE = "contact_phone", "Contact’s phone"
    CONTACT_EMAIL = "contact_email", "Contact’s email"
    SCORE = "score", "Earlier score or %SS"
    SCORE_DATE = "score_date", "Date of a score"


NAME_PARTS = (Meaning.GIVEN, Meaning.MIDDLE, Meaning.FAMILY)
OF_CARE = (
    Meaning.CLINICIAN,
    Meaning.STATUS,
    Meaning.STATUS_SINCE,
    Meaning.WAITING_SINCE,
    Meaning.PRIORITY,
    Meaning.PROGRAMME,
    Meaning.DUE_ON,
)
OF_CONTACT = (
    Meaning.CONTACT_NAME,
    Meaning.CONTACT_RELATION,
    Meaning.CONTACT_PHONE,
    Meaning.CONTACT_EMAIL,
)
OF_SCORE = (Meaning.SCORE, Meaning.SCORE_DATE)
OF_PATIENT = (
    Meaning.NAME,
    *NAME_PARTS,
    Meaning.BIRTH_DATE,
    Meaning.LANGUAGES,
    Meaning.RECORD_NUMBER,
)
DATES = (
    Meaning.BIRTH_DATE,
    Meaning.STATUS_SINCE,
    Meaning.WAITING_SINCE,
    Meaning.DUE_ON,
    Meaning.SCORE_DATE,
)
# Any other meaning is that of one column at most.
REPEATABLE = (Meaning.NOTHING, Meaning.LANGUAGES, *OF_CONTACT, *OF_SCORE)


@dataclass(slots=True)
class Column:
    place: int
    heading: str
    # Those that are filled, from the top down.
    cells: list[str]
    meaning: Meaning = Meaning.NOTHING
    # For a contact's detail: which of the patient's contacts.
    contact: int = 1
    # For a score: a %SS's task or a questionnaire's id, and the place of the column that dates it.
    measure: str = ""
    dated_by: int | None = None
    # Why it was not taken for what its heading suggests.
    doubt: str = ""

    @property
    def examples(self) -> list[str]:
        return list(dict.fromkeys(self.cells[:50]))[:3]


def having(columns: list[Column], *meanings: Meaning) -> list[Column]:
    return [column for column in columns if column.meaning in meanings]
