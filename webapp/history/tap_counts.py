from django.db import transaction

from webapp.history.models import TapCount


@transaction.atomic
def save(count: TapCount) -> bool:
    """A count that is sent again replaces itself, since the browser may have missed the answer.

    False means that its id belongs to another count, or to one that has been deleted.
    """
    earlier = TapCount.everything.filter(pk=count.pk).first()
    if earlier is None:
        count.save(force_insert=True)
        return True
    own = TapCount.objects.filter(pk=count.pk, session=count.session, counted_by=count.counted_by)
    return bool(
        own.update(
            task=count.task,
            syllables=count.syllables,
            stuttered_syllables=count.stuttered_syllables,
            duration_ms=count.duration_ms,
        )
    )
