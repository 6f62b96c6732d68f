import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.dateformat import format as format_date
from django.utils.text import Truncator

from ml.terms import worded
from ml.types import InputError
from webapp.accounts.models import User
from webapp.core.terms import worded_lazy
from webapp.imports import choices, dates, files, guessing, meanings, table
from webapp.imports.meanings import Column, Meaning, having
from webapp.imports.rows import RowReader
from webapp.patients.models import CareStatus
from webapp.recordings.models import Task

LIMITS = f"{table.MAX_PATIENTS:,} people and {files.MAX_BYTES // 2**20} MB"
# A column with more values than this that match nothing is some other column.
MAX_UNMATCHED = 60
LEAVE_EMPTY = "none"
_MATCHED = (Meaning.CLINICIAN, Meaning.STATUS, Meaning.PRIORITY, Meaning.PROGRAMME)


class ListUploadForm(forms.Form):
    file = forms.FileField(
        label=worded_lazy("Patient list"),
        help_text=f"An Excel workbook (.xlsx) or a CSV file, of up to {LIMITS}.",
        widget=forms.FileInput(attrs={"accept": ".xlsx,.xlsm,.csv,.tsv,.txt,text/csv"}),
    )

    def clean_file(self) -> files.ListFile:
        upload = self.cleaned_data["file"]
        if upload.size > files.MAX_BYTES:
            raise forms.ValidationError(f"The file is over the limit of {LIMITS}. Split it.")
        try:
            found = files.read_list(upload.read())
            # In a workbook, another sheet may do.
            if len(found.sheets) == 1:
                (sheet,) = found.sheets
                table.read_table(sheet, table.find_header(sheet), is_workbook=found.is_workbook)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return found


@dataclass(frozen=True, slots=True)
class ColumnFields:
    column: Column
    meaning: forms.BoundField
    details: list[forms.BoundField]


class PreviewForm(forms.Form):
    """The questions about a list. Each depends on the answers before it, or on their guesses."""

    def __init__(self, listed: files.ListFile, answers: Mapping[str, Any], user: User) -> None:
        super().__init__()
        self._answers, self._user = answers, user
        self.place_fields: list[forms.BoundField] = []
        self.column_fields: list[ColumnFields] = []
        self.value_fields: list[forms.BoundField] = []
        # What has to be settled before any row can be read.
        self.open_questions: list[str] = []
        self.table: table.Table | None = None
        self.reader: RowReader | None = None
        try:
            self.table = self._ask_place(listed)
        except InputError as error:
            self.open_questions.append(str(error))
            return
        columns = self.table.columns
        offered = user.clinic.questionnaires.filter(is_retired=False)
        self._questionnaires = {str(each.pk): each for each in offered}
        self._ask_columns(columns)
        self._check_columns(columns)
        order, chosen = self._ask_order(columns), self._ask_values(columns)
        if not self.open_questions:
            self.reader = RowReader(
                columns, order=order, chosen=chosen, questionnaires=self._questionnaires, by=user
            )

    @property
    def digest(self) -> str:
        return _digest(repr(sorted(self.initial.items())))

    def _ask(
        self, name: str, label: str, options: Sequence[Any], guess: object = "", **more: Any
    ) -> str:
        """Adds a field, and gives its answer: the one that was sent if that is on offer."""
        field = forms.ChoiceField(label=label, choices=options, required=False, **more)
        sent = self._answers.get(name)
        self.fields[name] = field
        self.initial[name] = sent if sent is not None and field.valid_value(sent) else str(guess)
        return self.initial[name]

    def _ask_place(self, listed: files.ListFile) -> table.Table:
        at = 0
        if len(listed.sheets) > 1:
            names = [each.name + " (hidden)" * each.is_hidden for each in listed.sheets]
            best = table.best_sheet(listed.sheets)
            hint = "One sheet is imported at a time."
            at = int(self._ask("sheet", "Sheet", list(enumerate(names)), best, help_text=hint))
            self.place_fields.append(self["sheet"])
        self.sheet = listed.sheets[at]
        self.row_word = "Row" if listed.is_workbook else "Line"
        lines = [
            (line, f"{self.row_word} {line}: {_short(', '.join(filter(None, cells)))}")
            for line, cells in table.early_rows(self.sheet).items()
        ]
        lines.append((table.NO_HEADER, "There are none"))
        line = int(self._ask(f"header-{at}", "Headings", lines, table.find_header(self.sheet)))
        self.place_fields.append(self[f"header-{at}"])
        # So that no answer about one table's column is taken for another's.
        self._table_key = f"{at}-{line}"
        return table.read_table(self.sheet, line, is_workbook=listed.is_workbook)

    def _ask_columns(self, columns: list[Column]) -> None:
        guessing.guess(columns, list(self._questionnaires.values()))
        groups = {
            worded("Patient"): meanings.OF_PATIENT,
            "Care": meanings.OF_CARE,
            "Contact": meanings.OF_CONTACT,
            "Results": meanings.OF_SCORE,
        }
        if not self._user.is_clinical:
            for column in having(columns, *groups.pop("Results")):
                column.meaning = Meaning.NOTHING
                column.doubt = "Only a clinician can import scores."
        options: list[Any] = [(Meaning.NOTHING.value, Meaning.NOTHING.label)]
        options += [(name, [(m.value, m.label) for m in own]) for name, own in groups.items()]
        for column in columns:
            name = self._name("column", column)
            column.meaning = Meaning(self._ask(name, column.heading, options, column.meaning.value))
            self.column_fields.append(ColumnFields(column, self[name], []))
        for each in self.column_fields:
            if each.column.meaning in meanings.OF_CONTACT:
                each.details.append(self._ask_contact(each.column))
            elif each.column.meaning == Meaning.SCORE:
                each.details.append(self._ask_measure(each.column))
        for each in self.column_fields:
            if each.column.meaning == Meaning.SCORE:
                each.details.append(self._ask_date(each.column, columns))

    def _ask_contact(self, column: Column) -> forms.BoundField:
        options = [(each, f"Contact {each}") for each in range(1, meanings.MAX_CONTACTS + 1)]
        name, guess = self._name("contact", column), min(column.contact, meanings.MAX_CONTACTS)
        column.contact = int(self._ask(name, "Whose", options, guess))
        return self[name]

    def _ask_measure(self, column: Column) -> forms.BoundField:
        options = [("", "Choose"), *((task, f"%SS, {task}") for task in Task.values)]
        options += [(pk, f"{one.name} ({one.range})") for pk, one in self._questionnaires.items()]
        name = self._name("measure", column)
        column.measure = self._ask(name, "Measure", options, column.measure)
        if not column.measure:
            self.open_questions.append(f"Say what “{column.heading}” measures.")
        return self[name]

    def _ask_date(self, column: Column, columns: list[Column]) -> forms.BoundField:
        offered = [(str(each.place), each.heading) for each in having(columns, Meaning.SCORE_DATE)]
        name, guess = self._name("dated", column), guessing.date_for(column, columns)
        # "Choose" is no answer, so a column that has just been called a date is taken.
        answer = self._ask(name, "Dated by", [("", "Choose"), *offered])
        self.initial[name] = answer = answer or ("" if guess is None else str(guess))
        column.dated_by = int(answer) if answer else None
        if not answer:
            how = "Choose its date’s column" if offered else "Mark a column “Date of a score”"
            self.open_questions.append(f"“{column.heading}” needs a date. {how}, or leave it out.")
        return self[name]

    def _check_columns(self, columns: list[Column]) -> None:
        used = [column.meaning for column in columns]
        if Meaning.NAME in used and not set(used).isdisjoint(meanings.NAME_PARTS):
            self.open_questions.append("Choose either the full name, or its parts.")
        elif Meaning.NAME not in used and not {Meaning.GIVEN, Meaning.FAMILY} <= set(used):
            self.open_questions.append(
                worded("Say which column has the patient’s full name, or which the first and last.")
            )
        for meaning in Meaning:
            if meaning not in meanings.REPEATABLE and used.count(meaning) > 1:
                self.open_questions.append(f"Only one column can be “{meaning.label}”.")

    def _ask_order(self, columns: list[Column]) -> dates.DateOrder | None:
        cells = ((each, cell) for each in having(columns, *meanings.DATES) for cell in each.cells)
        column, text = next((each for each in cells if dates.is_ambiguous(each[1])), (None, ""))
        if column is None:
            return None
        found = dates.readings(text)
        answer = self._ask(
            "order",
            f"Which date is “{text}”, under “{column.heading}”?",
            [
                (each.value, f"{format_date(found[each], 'j F Y')}: the {each} comes first")
                for each in dates.DateOrder
            ],
            widget=forms.RadioSelect,
            help_text="Every date in the list is read the same way.",
        )
        if not answer:
            self.open_questions.append("Say whether the day or the month comes first.")
        return dates.DateOrder(answer) if answer else None

    def _ask_values(self, columns: list[Column]) -> dict[tuple[Meaning, str], Any]:
        chosen: dict[tuple[Meaning, str], Any] = {}
        for column in having(columns, *_MATCHED):
            offered = choices.choices_for(column.meaning, self._user)
            unmatched: dict[str, list[str]] = {}
            for cell in dict.fromkeys(column.cells):
                if named := choices.named_by(cell, offered):
                    chosen[column.meaning, cell] = named.value
                else:
                    unmatched.setdefault(cell.casefold(), []).append(cell)
                if len(unmatched) > MAX_UNMATCHED:
                    self.open_questions.append(
                        f"“{column.heading}” has over {MAX_UNMATCHED} values that match no "
                        f"{column.meaning.value}. Leave it out, or tidy it."
                    )
                    return chosen
            for spellings in unmatched.values():
                value = self._ask_value(column, spellings, offered)
                chosen |= {(column.meaning, cell): value for cell in spellings}
        if waiting := sum(not field.value() for field in self.value_fields):
            values = "value that matches" if waiting == 1 else "values that match"
            self.open_questions.append(f"Choose what to do with {waiting} {values} nothing here.")
        return chosen

    def _ask_value(
        self, column: Column, spellings: list[str], offered: list[choices.Choice]
    ) -> Any:
        name = f"{column.meaning.value}-{_digest(spellings[0].casefold())[:12]}"
        count = sum(map(column.cells.count, spellings))
        hint = f"In {count:,} row{'s' * (count != 1)}."
        if column.meaning == Meaning.STATUS and spellings[0].casefold() in CareStatus.values:
            hint += f" {choices.refusal_of(CareStatus(spellings[0].casefold()), self._user)}"
        options = [(each.key, each.label) for each in offered]
        answer = self._ask(
            name,
            f"{column.heading}: “{_short(spellings[0])}”",
            [("", "Choose"), *options, (LEAVE_EMPTY, "Leave it empty")],
            help_text=hint,
        )
        self.value_fields.append(self[name])
        return next((each.value for each in offered if each.key == answer), None)

    def _name(self, question: str, column: Column) -> str:
        return f"{question}-{self._table_key}-{column.place}"


def _short(text: str) -> str:
    return Truncator(text[:100]).chars(60)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
