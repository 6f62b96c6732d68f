"""After an upgrade that changes the counting rules, unsigned work is counted by the new ones."""

from django.db import transaction

from ml.counting.breakdown import RULES_VERSION
from webapp.analysis import drafts
from webapp.analysis.models import Draft
from webapp.review import editing
from webapp.review.models import SignOff


def recount_unsigned() -> None:
    """Lists read stored sums, which would otherwise disagree with a sample's own page."""
    stale = Draft.objects.filter(rules_version__lt=RULES_VERSION).exclude(
        pk__in=SignOff.objects.values("review__draft")
    )
    for pk in list(stale.values_list("pk", flat=True)):
        _recount(Draft.objects.defer("peaks").get(pk=pk))


@transaction.atomic
def _recount(draft: Draft) -> None:
    editing.lock(draft.sample)
    Draft.objects.filter(pk=draft.pk).update(**drafts.fields_of(draft.sample, draft.analysis))
    for review in draft.reviews.all():
        editing.sum_up(editing.revision_of(review))
        review.save(update_fields=["sums", "voices_confirmed"])
