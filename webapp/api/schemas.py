"""What the API takes and gives. The descriptions appear on its reference page."""

import datetime as dt
from typing import Any, Literal
from uuid import UUID

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field

Task = Literal["conversation", "reading", "monologue"]
Place = Literal["clinic", "home", "call"]
Status = Literal["draft", "signed"]
CareStatus = Literal["waiting", "assessment", "therapy", "maintenance", "discharged"]
Priority = Literal["urgent", "soon", "routine"]


class Fault(BaseModel):
    field: str | None
    message: str


class Refusal(BaseModel):
    detail: str
    faults: list[Fault] = []
    sample_id: UUID | None = Field(
        default=None, description="With 409, the sample that has this file."
    )


class Details(Schema):
    # A misspelt key would be dropped without a word. Stripping also refuses broken Unicode.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Contact(Details):
    name: str
    relation: str = ""
    phone: str = ""
    email: str = ""


class Programme(Schema):
    id: UUID
    name: str


class NewPatient(Details):
    name: str
    birth_date: str | None = Field(None, description="Year-month-day, like 2020-04-23.")
    languages: list[str] = Field([], description="The severity range needs these and the age.")
    record_number: str = ""
    status: CareStatus | None = None
    priority: Priority = Field("routine", description="For someone who is waiting.")
    clinician_id: UUID | None = None
    programme_id: UUID | None = None
    due_on: str | None = Field(None, description="Year-month-day.")
    contacts: list[Contact] = Field([], max_length=10, description="At most 10.")


class Patient(Schema):
    id: UUID
    name: str
    birth_date: dt.date | None
    languages: list[str]
    record_number: str
    is_demo: bool = Field(description="The made-up patient, whose sample is synthetic.")
    status: CareStatus | None = Field(description="Null until somebody sets it.")
    priority: Priority | None = Field(description="Null unless they are waiting.")
    waiting_since: dt.date | None
    due_on: dt.date | None
    clinician_id: UUID | None
    shared_with_ids: list[UUID]
    programme: Programme | None
    contacts: list[Contact]

    @staticmethod
    def resolve_status(patient: Any) -> str | None:
        return patient.status or None

    @staticmethod
    def resolve_priority(patient: Any) -> str | None:
        return patient.get_priority_display().lower() if patient.is_waiting else None

    @staticmethod
    def resolve_shared_with_ids(patient: Any) -> list[UUID]:
        return [each.pk for each in patient.shared_with.all()]


class NewSession(Details):
    date: str | None = Field(None, description="The day it was recorded. Today if left out.")
    clinician_id: UUID | None = Field(None, description="The token's member if left out.")


class Session(Schema):
    id: UUID
    patient_id: UUID
    date: dt.date
    clinician_id: UUID | None


class NewSample(Schema):
    task: Task
    place: Place | None = Field(None, description="Where it was made. Unknown if left out.")
    text: str = Field("", description="A transcript, in place of a file.")
    people: int | None = Field(None, description="How many speak in the recording, 1 to 4.")
    passage_text: str = Field("", description="What was to be read aloud, for a reading.")
    transcript_text: str = Field(
        "", description="The recording's transcript, in place of `transcript_file`."
    )
    patient_code: str = Field("", description="The patient's name or code in the transcript.")
    verbatim: bool | None = Field(
        None,
        description="Whether the transcript has every word as it was said. If not, a recording is "
        "heard afresh, and with no recording there is no range. If left out: true for CHAT and "
        "typed text, and for any other format if it shows disfluency.",
    )
    add_again: bool = Field(False, description="Take a file that the clinic already has.")


class Measures(BaseModel):
    """What was not measured is null, and never 0."""

    model_config = ConfigDict(extra="allow")

    words: int
    syllables: int
    counts: dict[str, int | None] = Field(description="Events, by kind.")
    stutter_like: int
    typical: int
    stuttered_syllables: int
    percent_ss: float | None
    percent_ss_interval: list[float] | None = Field(
        description="Wilson's 95% interval, which allows only for the sample's size."
    )
    percent_ss_draft_interval: list[float] | None = Field(
        description="Allows for the detector's errors too, and gives the range. "
        "Null for a transcript, and once signed."
    )
    mean_repetition_units: float | None
    weighted_sld: float | None
    syllables_per_minute: float | None
    longest_three_ms: float | None


class Notice(Schema):
    code: str
    message: str


class Severity(Schema):
    range: Literal["below", "near", "above"] | None = Field(description="Null if withheld.")
    withheld: list[Notice]
    cautions: list[Notice]


class Figures(BaseModel):
    status: Status = Field(description="A draft has not been checked and signed by a clinician.")
    count_word_repetitions: bool
    measures: Measures
    severity: Severity


class Signature(BaseModel):
    by: str
    at: dt.datetime
    student: str | None = Field(description="Whose work was countersigned, if a student's.")
    version: int
    level: str | None = Field(description="That of the session's signed assessment, if any.")
    narrative: str = Field(
        description="The same. A sample that was signed with its own keeps both."
    )
    rules_version: int = Field(description="Of the counting rules that gave its measures.")
    is_being_amended: bool


class Result(Figures):
    """The latest signed version, else the review so far, else the draft."""

    signature: Signature | None
    warnings: list[Notice]


class Pooled(Figures):
    """A session's samples of one task, taken as one. It is a draft until all are signed."""

    task: Task
    sample_ids: list[UUID]


class Part(BaseModel):
    start_ms: int
    end_ms: int | None = Field(description="Null where it runs to the end.")


class SampleState(BaseModel):
    id: UUID
    session_id: UUID
    task: Task
    place: Place | None = Field(description="Where it was made. Null if nobody said.")
    part: Part | None = Field(
        description="Its part of a recording that was split into tasks. "
        "Its audio and all its times are those of the whole recording."
    )
    source: Literal["recording", "transcript"]
    state: Literal["queued", "running", "done", "failed", "cancelled"] = Field(
        description="How its analysis stands."
    )
    failure: str | None = Field(description="Why it failed.")
    is_synthetic: bool
    page: str = Field(description="The path of its page, where it can be heard and reviewed.")


class Sample(SampleState):
    result: Result | None = Field(description="Null until there is a draft.")


class SessionResults(BaseModel):
    session: Session
    samples: list[SampleState]
    pooled: list[Pooled]
