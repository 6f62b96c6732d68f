"""What a CHAT file's headers say of the patient."""

import re
from dataclasses import dataclass

from ml.formats.chat import patient_headers

_AGE = re.compile(r"(\d{1,3})(?:;(?:(\d{1,2})(?:\.(\d{1,2})?)?)?)?")
_DAYS_A_MONTH = 365.25 / 12


@dataclass(frozen=True, slots=True)
class Person:
    # As written, in years;months.days.
    age: str | None = None
    sex: str | None = None
    group: str | None = None

    @property
    def age_months(self) -> float | None:
        if not (parts := _AGE.fullmatch(self.age or "")):
            return None
        years, months, days = (int(part or 0) for part in parts.groups())
        return round(12 * years + months + days / _DAYS_A_MONTH, 1)


def person_in(text: str, patient: str | None = None) -> Person:
    """From their @ID line, or from the headers that older files have in its place."""
    code, headers = patient_headers(text, patient)
    found: dict[str, str] = {}
    for name, value in headers:
        fields = [field.strip() for field in value.split("|")]
        if name == "@id" and len(fields) > 5 and fields[2].upper() == code:
            found |= {k: v for k, v in zip(("age", "sex", "group"), fields[3:], strict=False) if v}
        elif older := re.fullmatch(rf"@(age|sex|group) of {re.escape(code.lower())}", name):
            found.setdefault(older[1], value.strip())
    return Person(**{key: value for key, value in found.items() if value})
