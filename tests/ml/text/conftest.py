import pytest

from ml.options import ModelSet
from ml.tagging import load_tagger


@pytest.fixture(scope="session", params=list(ModelSet))
def tagger(request):
    """Each shipped tagger in turn."""
    return load_tagger(request.param.folder)
