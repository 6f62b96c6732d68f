"""Stores what 0.2.0 worked out each time that it showed a signed version or a second rating."""

from datetime import date
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from .rules_0_2_0 import agreement, counting, severity


def freeze_sign_offs(apps: Apps, schema_editor: object) -> None:
    sign_offs = apps.get_model("review", "SignOff")._base_manager
    session = "sample__session__"
    for pk in list(sign_offs.values_list("pk", flat=True)):
        row = sign_offs.filter(pk=pk)
        document, sums, day, born, languages = row.values_list(
            "document",
            "sums",
            f"{session}date",
            f"{session}patient__birth_date",
            f"{session}patient__languages",
        ).get()
        events, age = counting.events_of(document), _age_months(born, day)
        details = counting.details_of(document["words"], events)
        short = severity.size_warning(sums) if document["words"] else None
        codes = {warning["code"] for warning in document["warnings"]}
        row.update(
            details=details | {"size_warning": short},
            sums=sums | {"overruled": counting.overruled(events, details)},
            stored_severity=severity.severity_of(sums, age, languages, codes),
            age_months=age,
            languages=languages,
        )


def freeze_agreements(apps: Apps, schema_editor: object) -> None:
    reviews = apps.get_model("review", "Review")._base_manager
    for pk in list(reviews.exclude(finished_at=None).values_list("pk", flat=True)):
        rating: Any = reviews.get(pk=pk)
        signed = rating.rates
        logs = [_log(signed.review, signed.edit_count), _log(rating, rating.edit_count)]
        found = agreement.agreement_of(rating.draft.document, logs, signed.count_word_repetitions)
        # 0.2.0 counted this afresh, and for some of 0.1.0's signatures got another figure.
        found["first_percent_ss"] = signed.document["measures"]["percent_ss"]
        reviews.filter(pk=pk).update(stored_agreement=found)


def _age_months(born: date | None, day: date) -> int | None:
    if born is None or day < born:
        return None
    return (day.year - born.year) * 12 + day.month - born.month - (day.day < born.day)


def _log(review: Any, length: int) -> list[dict[str, Any]]:
    return list(review.edits.order_by("number").values_list("edit", flat=True)[:length])


class Migration(migrations.Migration):
    dependencies = [("review", "0003_all_that_was_shown")]

    operations = [migrations.RunPython(freeze_sign_offs), migrations.RunPython(freeze_agreements)]
