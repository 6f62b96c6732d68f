"""Turns a row into unsaved records, checked as the forms that add them by hand would check."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from itertools import zip_longest
from typing import Any, TypeVar

from django import forms

from ml.formats.csv_rows import SAVE_AS_UTF8, is_nothing
from ml.formats.xlsx_rows import NOT_CALCULATED
from ml.types import InputError
from webapp.accounts.models import User
from webapp.core.forms import validate_past
from webapp.history.models import OutsideCount, Questionnaire, Score
from webapp.imports import dates, headings
from webapp.imports.meanings import NAME_PARTS, OF_CONTACT, Column, Meaning, having
from webapp.patients.care_forms import ContactForm, validate_due
from webapp.patients.forms import PatientForm
from webapp.patients.models import CareStatus, Contact, Patient

Detail = TypeVar("Detail", bound=Contact | Score | OutsideCount)

SOURCE = "From an imported list"
UNNAMED_CONTACT = "Name not given"
# For a "yes" under a heading such as "Bilingual". It keeps the child from a monolingual's range.
UNNAMED_LANGUAGE = "Another language"
_YES = {"yes", "y", "true", "x", "1", "✓"}
_NO = {"no", "n", "false", "0"}
# A question mark is what Excel leaves of a letter that it cannot save.
_GARBLED = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffd]|\?[^\W\d]|\?\?")
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(?:[A-Z/0]+!|NAME\?)|#{3,}")
# How an export keeps a spreadsheet from dropping leading zeros, and what pandas adds.
_DRESSED_NUMBER = re.compile(r"""^(?:="(.*)"|'(\d+)|(\d+)\.0)$""")
_DECIMAL = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")


@dataclass(slots=True)
class NewPatient:
    line: int
    patient: Patient
    # The day that their status began, if the list says.
    since: date | None
    contacts: list[Contact]
    scores: list[Score | OutsideCount]
    # Further lines about the same patient.
    more_lines: list[int] = field(default_factory=list)


class RowReader:
    def __init__(
        self,
        columns: list[Column],
        *,
        order: dates.DateOrder | None,
        chosen: dict[tuple[Meaning, str], Any],
        questionnaires: dict[str, Questionnaire],
        by: User,
    ) -> None:
        """`chosen` has the clinician, status, priority or programme that each cell stands for."""
        self._columns = {meaning: having(columns, meaning) for meaning in Meaning}
        self._at = {column.place: column for column in columns}
        self._order, self._chosen, self._by = order, chosen, by
        self._questionnaires = questionnaires
        self._contacts: dict[int, list[Column]] = defaultdict(list)
        for column in having(columns, *OF_CONTACT):
            self._contacts[column.contact].append(column)
        self._relations = {number: _relation(own) for number, own in self._contacts.items()}

    def read(self, line: int, cells: list[str]) -> NewPatient:
        """Raises InputError, naming the first thing that is wrong."""
        patient = self._patient(cells)
        since = self._date(cells, Meaning.STATUS_SINCE, patient.birth_date)
        if patient.status == CareStatus.WAITING:
            since = self._date(cells, Meaning.WAITING_SINCE, patient.birth_date) or since
        contacts = [
            contact
            for number in self._contacts
            for contact in self._contact(cells, number, patient)
        ]
        scores = [
            self._score(cells, column, patient)
            for column in self._columns[Meaning.SCORE]
            if _cell(cells, column)
        ]
        return NewPatient(line, patient, since, contacts, scores)

    def _patient(self, cells: list[str]) -> Patient:
        name = " ".join(self._texts(cells, Meaning.NAME) or self._texts(cells, *NAME_PARTS))
        if not any(map(str.isalpha, name)):
            raise InputError("It has no name.")
        languages = filter(None, (_language(cells, c) for c in self._columns[Meaning.LANGUAGES]))
        number = "".join(self._texts(cells, Meaning.RECORD_NUMBER))
        typed = {
            "name": name.replace("\n", " "),
            "languages": ", ".join(languages).replace("\n", ", "),
            "record_number": _DRESSED_NUMBER.sub(r"\1\2\3", number.replace("\n", " ")),
        }
        details = {key: _clean(PatientForm, key, value) for key, value in typed.items()}
        for meaning in (Meaning.CLINICIAN, Meaning.STATUS, Meaning.PRIORITY, Meaning.PROGRAMME):
            for text in self._texts(cells, meaning):
                if (value := self._chosen.get((meaning, text))) is not None:
                    details[meaning.value] = value
        return Patient(
            clinic=self._by.clinic,
            birth_date=self._date(cells, Meaning.BIRTH_DATE),
            due_on=self._date(cells, Meaning.DUE_ON),
            **details,
        )

    def _contact(self, cells: list[str], number: int, patient: Patient) -> list[Contact]:
        """One who has a second phone or address gets a second line."""
        names, relations, phones, emails = (
            [
                text
                for column in having(self._contacts[number], meaning)
                if (text := _cell(cells, column))
            ]
            for meaning in OF_CONTACT
        )
        if not (names or phones or emails):
            return []
        relation = " ".join(relations) or self._relations[number]
        name = " ".join(names) or (patient.name if relation == "self" else UNNAMED_CONTACT)
        phones = [each for text in phones for each in re.split(r"\s*[\n;]\s*| / ", text) if each]
        emails = [each for text in emails for each in re.split(r"\s*[\n;,]\s*", text) if each]
        found = []
        for phone, email in zip_longest(phones or [""], emails, fillvalue=""):
            typed = {"name": name, "relation": relation, "phone": phone, "email": email}
            details = {
                key: _clean(ContactForm, key, value.replace("\n", " "), "Contact’s ")
                for key, value in typed.items()
            }
            found.append(Contact(patient=patient, **details))
        return found

    def _score(self, cells: list[str], column: Column, patient: Patient) -> Score | OutsideCount:
        text, questionnaire = _cell(cells, column), self._questionnaires.get(column.measure)
        lowest, highest = (
            (questionnaire.lowest, questionnaire.highest) if questionnaire else (0, 100)
        )
        figure = re.sub(r" ?%(?: ?SS)?$", "", text).replace("−", "-")
        # On a scale that reaches the thousands, "1,234" could be either.
        if not _DECIMAL.fullmatch(figure) or (highest >= 1000 and re.search(r",\d{3}$", figure)):
            raise InputError(f"{column.heading}: write “{text[:40]}” as a plain number, like 4.5.")
        value = float(figure.replace(",", "."))
        if not lowest <= value <= highest:
            raise InputError(f"{column.heading}: {text[:40]} is outside {lowest:g} to {highest:g}.")
        assert column.dated_by is not None
        day = self._date_in(cells, self._at[column.dated_by], patient.birth_date)
        if day is None:
            raise InputError(f"{column.heading}: the score has no date.")
        shared = {"patient": patient, "date": day, "added_by": self._by}
        if questionnaire:
            return Score(questionnaire=questionnaire, value=value, comment=SOURCE, **shared)
        return OutsideCount(task=column.measure, percent_ss=value, source=SOURCE, **shared)

    def _texts(self, cells: list[str], *meanings: Meaning) -> list[str]:
        found = (_cell(cells, column) for each in meanings for column in self._columns[each])
        return list(filter(None, found))

    def _date(self, cells: list[str], meaning: Meaning, born: date | None = None) -> date | None:
        return next((self._date_in(cells, each, born) for each in self._columns[meaning]), None)

    def _date_in(self, cells: list[str], column: Column, born: date | None) -> date | None:
        if not (text := _cell(cells, column)):
            return None
        try:
            day = dates.read(text, self._order)
            (validate_due if column.meaning == Meaning.DUE_ON else validate_past)(day)
        except InputError as error:
            raise InputError(f"{column.heading}: {error}") from error
        except forms.ValidationError as error:
            raise InputError(f"{column.heading}, “{text}”: {error.messages[0]}") from error
        if born and day < born:
            raise InputError(f"{column.heading}: “{text}” is before the date of birth.")
        return day


def identity(record: Contact | Score | OutsideCount) -> tuple[object, ...]:
    if isinstance(record, Contact):
        return record.name, record.relation, record.phone, record.email
    if isinstance(record, Score):
        return record.date, record.questionnaire_id, record.value
    return record.date, record.task, record.percent_ss


def _cell(cells: list[str], column: Column) -> str:
    text = cells[column.place] if column.place < len(cells) else ""
    if not text:
        return ""
    is_name = column.meaning in (Meaning.NAME, Meaning.GIVEN, Meaning.FAMILY)
    # Na and Null are real names.
    if is_nothing(text) and not (is_name and text.isalpha()):
        return ""
    if text == NOT_CALCULATED:
        cause = "its formula has no saved result. Open the workbook in Excel, and save it."
    elif _FORMULA_ERROR.fullmatch(text):
        cause = f"it shows the error {text[:20]}"
    elif _GARBLED.search(text):
        cause = f"it has characters that cannot be read. {SAVE_AS_UTF8}"
    elif column.meaning != Meaning.SCORE and _ROUNDED_NUMBER.fullmatch(text):
        cause = f"a spreadsheet has rounded it to {text}. Format the column as text, and refill it."
    else:
        return text
    raise InputError(f"{column.heading}: {cause}")


def _language(cells: list[str], column: Column) -> str:
    text = _cell(cells, column)
    if text.lower() not in _YES | _NO:
        return text
    has_another = (text.lower() in _YES) != headings.asks_if_english(column.heading)
    return UNNAMED_LANGUAGE if has_another else ""


def _clean(form: type[forms.ModelForm], name: str, value: str, whose: str = "") -> Any:
    try:
        return form.base_fields[name].clean(value)
    except forms.ValidationError as error:
        label = f"{whose}{name.replace('_', ' ')}".capitalize()
        raise InputError(f"{label}, “{value[:40]}”: {error.messages[0]}") from error


def _relation(columns: list[Column]) -> str:
    """What a contact's headings say that they are."""
    said = next(filter(None, (headings.relation_in(each.heading) for each in columns)), "")
    is_own = not having(columns, Meaning.CONTACT_NAME) and headings.names_patient(
        columns[0].heading
    )
    return said or ("self" if is_own else "")
