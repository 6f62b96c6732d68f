from functools import cache
from pathlib import Path

from django.conf import settings

from ml.options import ModelSet, Options
from ml.tagging import Tagger, load_tagger
from webapp.accounts.models import Clinic


def options_for(clinic: Clinic) -> Options:
    """A folder of the server's own models takes the place of either packaged set."""
    own = settings.HEARKEN_MODELS
    return Options(
        models=Path(own).expanduser() if own else ModelSet(clinic.model_set).folder,
        engine=settings.HEARKEN_ENGINE,
        vosk_model=settings.HEARKEN_VOSK_MODEL or None,
    )


def tagger_for(clinic: Clinic) -> Tagger:
    """Always a packaged one, since a server's own may need torch, which only workers load."""
    return _packaged_tagger(ModelSet(clinic.model_set))


@cache
def _packaged_tagger(models: ModelSet) -> Tagger:
    return load_tagger(models.folder)
