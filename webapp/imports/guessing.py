"""A first guess at each column. Where a wrong one could do harm, none is made."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from django.conf.locale import LANG_INFO

from ml.formats.csv_rows import words_of
from ml.terms import worded
from webapp.history.models import Questionnaire
from webapp.imports import headings
from webapp.imports.meanings import (
    MAX_CONTACTS,
    NAME_PARTS,
    OF_CONTACT,
    REPEATABLE,
    Column,
    Meaning,
    having,
)
from webapp.recordings.models import Task

_ANOTHERS = "This may be someone else’s name."
# Enough of a column to tell what it holds.
_SAMPLE = 200
# Two children may have one number by a slip, which the preview points out.
_FEWEST_SHARING = 3
_LANGUAGE_NAMES = {info["name"].lower() for info in LANG_INFO.values() if "name" in info} | {
    "amharic", "cantonese", "chinese", "farsi", "gujarati", "kurdish", "mandarin", "pashto",
    "somali", "sylheti", "tagalog", "yoruba", "akan", "asl", "auslan", "bsl", "cree", "creole",
    "dari", "filipino", "haitian", "hausa", "hmong", "krio", "lingala", "maori", "māori",
    "navajo", "romani", "samoan", "shona", "sinhala", "tigrinya", "tongan", "twi", "xhosa", "zulu",
}  # fmt: skip
_NOT_OF_SPEECH = re.compile(r"nation|ethnic|citizen|origin|subject|lesson|name|background")
_MEDICAL_NUMBER = re.compile(r"\b(?:mrn|urn|upn|nhs|chi|medical|hospital)\b")
# A student clinician, or a physical therapist.
_PATIENT_OR_STAFF = re.compile(r"\b(?:student|pt)\b")
_BARE_NUMBER = re.compile(r"number|num|no|nr|code")
_INITIALS = re.compile(r"(?:[^\W\d_]\b\.? ?)+")
# A list's rows are counted from near 1, and with no zeros in front.
_ROW_NUMBER = re.compile(r"#?(?:0|[1-9]\d{0,2})(?:[.)]|\.0)?")


def guess(columns: list[Column], questionnaires: Sequence[Questionnaire]) -> None:
    for column in columns:
        column.meaning = headings.meaning_of(column.heading)
        _find_measure(column, questionnaires)
        _check_cells(column)
    _drop_shared_numbers(columns)
    _settle_names(columns)
    _drop_others_birth_dates(columns)
    _settle_rivals(columns)
    _group_contacts(columns)
    if not having(columns, Meaning.SCORE):
        _drop(having(columns, Meaning.SCORE_DATE))


def date_for(score: Column, columns: list[Column]) -> int | None:
    """The place of the one column whose heading says that it dates this score."""
    scores, dates = having(columns, Meaning.SCORE), having(columns, Meaning.SCORE_DATE)
    of_scores = {word for each in scores for word in _words(each)}
    # "Reading %SS date" dates no score whose heading lacks "reading".
    fitting = [each for each in dates if _words(each) & of_scores <= _words(score)]
    most = max((len(_words(each) & _words(score)) for each in fitting), default=0)
    best = [each for each in fitting if len(_words(each) & _words(score)) == most]
    # Two scores of one kind, such as before and after, were not taken on one day.
    has_rival = any(each is not score and each.measure == score.measure for each in scores)
    is_told_apart = len(dates) > 1 and most > 0
    return best[0].place if len(best) == 1 and (is_told_apart or not has_rival) else None


def _find_measure(column: Column, questionnaires: Sequence[Questionnaire]) -> None:
    words = f" {words_of(column.heading)} "
    if column.meaning == Meaning.SCORE:
        tasks = [task for task in Task.values if f" {task} " in words]
        column.measure = tasks[0] if len(tasks) == 1 else ""
    named = [each for each in questionnaires if f" {words_of(each.name)} " in words]
    if column.meaning or not named:
        return
    questionnaire = max(named, key=lambda each: len(each.name))
    rest = set(words.split()) - set(words_of(questionnaire.name).split())
    if headings.is_date(column.heading):
        column.meaning = Meaning.SCORE_DATE
    elif rest <= {"score", "total", "baseline", "initial", "first", "latest", "last"}:
        column.meaning, column.measure = Meaning.SCORE, str(questionnaire.pk)


def _check_cells(column: Column) -> None:
    words = words_of(column.heading)
    if column.meaning in (Meaning.NAME, Meaning.GIVEN, Meaning.FAMILY):
        if _mostly(column, _INITIALS.fullmatch):
            _drop([column], "These look like initials.")
        elif _mostly(column, lambda cell: sum(map(str.isdigit, cell)) * 2 >= len(cell)):
            _drop([column], "These look like numbers, not names.")
    elif column.meaning == Meaning.RECORD_NUMBER and not _MEDICAL_NUMBER.search(words):
        if _BARE_NUMBER.fullmatch(words) or _counts_rows(column):
            _drop([column], "These may be row numbers, which another list would repeat.")
    elif column.meaning == Meaning.CONTACT_NAME:
        if _mostly(column, lambda cell: "@" in cell):
            column.meaning = Meaning.CONTACT_EMAIL
        elif _mostly(column, lambda cell: not any(map(str.isalpha, cell))):
            column.meaning = Meaning.CONTACT_PHONE
    elif not column.meaning and (
        _mostly(column, _names_language) or headings.is_about_language(column.heading)
    ):
        if headings.is_about_contact(column.heading) or _NOT_OF_SPEECH.search(words):
            column.doubt = worded("If the patient speaks these, choose Languages.")
        else:
            column.meaning = Meaning.LANGUAGES


def _counts_rows(column: Column) -> bool:
    """As "7" may, and as "P001", "P002" and so on do."""
    figures = [re.sub(r"\D", "", cell).lstrip("0") for cell in column.cells]
    counts_up = len(figures) > 1 and all(each == str(at) for at, each in enumerate(figures, 1))
    return counts_up or any(map(_ROW_NUMBER.fullmatch, column.cells))


def _drop_shared_numbers(columns: list[Column]) -> None:
    """A clinic's own code would make its patients one."""
    people = max((len(set(c.cells)) for c in having(columns, Meaning.NAME, *NAME_PARTS)), default=0)
    for column in having(columns, Meaning.RECORD_NUMBER):
        numbers = len(set(column.cells))
        if numbers and _FEWEST_SHARING * numbers <= min(people, len(column.cells)):
            _drop([column], "Several people share each of these.")


def _settle_names(columns: list[Column]) -> None:
    """The patient has one name: a column of full names, or else its parts."""
    for before, column in pairwise(columns):
        is_bare = column.meaning == Meaning.FAMILY and not headings.names_patient(column.heading)
        if (
            is_bare
            and before.meaning == Meaning.CONTACT_NAME
            and headings.is_first_name(before.heading)
        ):
            _drop([column], _ANOTHERS)
    names = having(columns, Meaning.NAME, *NAME_PARTS)
    own = [each for each in names if headings.names_patient(each.heading)]
    others = [each for each in names if not headings.names_patient(each.heading)]
    # With "Relationship to child" and no contact's name, the rows are of those relations.
    is_of_relations = not having(columns, Meaning.CONTACT_NAME) and any(
        headings.names_patient(each.heading) for each in having(columns, Meaning.CONTACT_RELATION)
    )
    unread = having(columns, Meaning.NOTHING)
    is_elsewhere = any(headings.may_name_child(c.heading) and not c.doubt for c in unread)
    # "Child's name" may still need the "Surname" beside it.
    is_lone_surname = [each.meaning for each in others] == [Meaning.FAMILY]
    if others and not (is_lone_surname and not having(own, Meaning.FAMILY)):
        if own or is_elsewhere or is_of_relations:
            _drop(others, _ANOTHERS)
        unsure = [each for each in own if _PATIENT_OR_STAFF.search(words_of(each.heading))]
        _drop(unsure, _ANOTHERS)
    whole, given, family = (having(columns, m) for m in (Meaning.NAME, *NAME_PARTS[::2]))
    if given and family:
        _drop(whole)
    elif len(whole) == len(family) == 1 and _lacks_surnames(whole[0], family[0]):
        whole[0].meaning = Meaning.GIVEN
    elif whole:
        _drop(having(columns, *NAME_PARTS))


def _lacks_surnames(names: Column, surnames: Column) -> bool:
    last_words = {cell.split()[-1].casefold() for cell in surnames.cells[:_SAMPLE]}
    return not _mostly(names, lambda cell: last_words & set(re.split("[ ,]", cell.casefold())))


def _drop_others_birth_dates(columns: list[Column]) -> None:
    """A bare "DOB" may be that of whoever was named last."""
    follows_another = False
    for column in columns:
        if column.meaning == Meaning.CONTACT_NAME or column.doubt == _ANOTHERS:
            follows_another = True
        elif column.meaning in (Meaning.NAME, *NAME_PARTS):
            follows_another = False
        elif (
            follows_another
            and column.meaning == Meaning.BIRTH_DATE
            and not headings.names_patient(column.heading)
        ):
            _drop([column], worded("If these are the patient’s, choose Date of birth."))


def _settle_rivals(columns: list[Column]) -> None:
    for meaning in set(Meaning) - set(REPEATABLE):
        rivals = having(columns, meaning)
        if meaning == Meaning.RECORD_NUMBER:
            # Any of them tells children apart.
            rivals.sort(key=lambda each: not _MEDICAL_NUMBER.search(words_of(each.heading)))
            _drop(rivals[1:], "Another column is taken for the record number.")
        elif len(rivals) > 1:
            own = [each for each in rivals if headings.names_patient(each.heading)]
            unsure = [each for each in rivals if [each] != own]
            _drop(unsure, f"More than one column could be “{meaning.label}”.")


def _group_contacts(columns: list[Column]) -> None:
    """A bare "Phone" is that of the contact who is named before it."""
    numbers: dict[tuple[str, str], int] = {}
    named = having(columns, Meaning.CONTACT_NAME)
    # Where there is only one, the order of the columns does not matter.
    whose = _whose(named[0]) if len(named) == 1 else ("", "1")
    for column in having(columns, *OF_CONTACT):
        relation, digit = _whose(column)
        if headings.names_patient(column.heading) and column.meaning != Meaning.CONTACT_RELATION:
            relation = relation or "self"
        if relation or column.meaning == Meaning.CONTACT_NAME:
            # "Parent's phone" goes with "Parent or carer".
            alike = (each for each in numbers if relation in each[0].split(" or "))
            whose = next((each for each in alike if each[1] == digit), (relation, digit))
        elif (whose[0], digit) in numbers and digit in column.heading:
            whose = (whose[0], digit)
        column.contact = numbers.setdefault(whose, len(numbers) + 1)
        if column.contact > MAX_CONTACTS:
            _drop([column], worded(f"A list gives a patient {MAX_CONTACTS} contacts at most."))


def _whose(column: Column) -> tuple[str, str]:
    return headings.relation_in(column.heading), "".join(re.findall(r"\d", column.heading)) or "1"


def _names_language(cell: str) -> bool:
    return not _LANGUAGE_NAMES.isdisjoint(words_of(cell).split()[:1])


def _mostly(column: Column, holds: Callable[[str], object]) -> bool:
    sample = column.cells[:_SAMPLE]
    return 2 * sum(bool(holds(cell)) for cell in sample) > len(sample)


def _words(column: Column) -> set[str]:
    return set(words_of(column.heading).split()) - {"date", "of", "score"}


def _drop(columns: list[Column], doubt: str = "") -> None:
    for column in columns:
        column.meaning, column.doubt = Meaning.NOTHING, doubt
