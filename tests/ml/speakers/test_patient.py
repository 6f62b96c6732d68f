import numpy as np
import pytest

from ml.speakers.patient import likeliest_patient


@pytest.mark.parametrize(
    ("talkers", "others", "others_level_db", "patient"),
    [(3, 12, 0, 1), (0, 0, 0, 0), (0, 3, 0, 0), (20, 12, 0, 0), (3, 12, -15, 0)],
    ids=["a child with a parent", "no stutters", "too few", "both stutter", "far and garbled"],
)
def test_the_talker_is_taken_unless_a_near_voice_clearly_stutters_more(
    talkers, others, others_level_db, patient
):
    voices = [0] * 400 + [1] * 120
    stuttered = [*range(talkers), *range(400, 400 + others)]
    assert likeliest_patient(voices, stuttered, others_level_db * np.array(voices)) == patient


@pytest.mark.parametrize("voices", [[], [0, 0]])
def test_a_lone_voice_is_the_patient(voices):
    assert likeliest_patient(voices, [], np.zeros(len(voices))) == 0
