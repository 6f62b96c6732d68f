"""What a family wrote about a week."""

from datetime import date

from webapp.history.weeks import Week
from webapp.patients.models import Patient


def comments_in(week: Week, patient: Patient) -> list[tuple[date, str]]:
    """A rating holds only its day's last comment, and a comment may come with no rating."""
    sent = patient.alerts.filter(kind="comment", date__in=week.days).order_by("created_at")
    every = [*sent.values_list("date", "text"), *((r.date, r.comment) for r in week.commented)]
    return sorted(dict.fromkeys(every), key=lambda each: each[0])
