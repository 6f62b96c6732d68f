import numpy as np
import pytest

from ml.options import Options
from ml.pipeline import Analyser
from ml.sounds.noises import without_noises
from tests import media
from tests.shared import needs_shared

pytestmark = [needs_shared, pytest.mark.models]


def test_a_held_s_or_sh_in_which_no_detector_hears_speech_is_no_noise():
    engine = Analyser(Options()).prepare()
    rows = [
        row for row in media.corpus_rows("stuttering") if row["verbatim"] in ("show", "second one")
    ]
    assert rows
    for row in rows:
        samples = media.corpus_samples("stuttering", row)
        hearing = engine.hear(samples, None, None)
        np.testing.assert_array_equal(without_noises(hearing, samples).tracks, hearing.tracks)
