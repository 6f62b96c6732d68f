from dataclasses import replace

import numpy as np
from scipy.io import wavfile

from ml.acoustic.tracks import Track
from ml.audio.decode import SAMPLE_RATE
from ml.training.clinic_examples import clinic_examples
from ml.training.labelled_folder import LabelledRecording
from ml.types import Event, Kind, Speaker
from tests.review import heard


def test_a_clinics_events_label_their_own_seconds_and_no_example_holds_another_voice(tmp_path):
    said = heard(
        "I I saw a ball in the sand and it was big what then we left",
        Event(Kind.WORD_REPETITION, 1, 1, (0,)),
        Event(Kind.BLOCK, 11),
    )
    words = [replace(w, speaker=Speaker.OTHER) if w.text == "what" else w for w in said.words]
    path = tmp_path / "a.wav"
    wavfile.write(path, SAMPLE_RATE, np.sin(np.arange(7 * SAMPLE_RATE, dtype=np.float32) / 9) / 4)

    first, second = clinic_examples([LabelledRecording(path, "a", "1", replace(said, words=words))])

    assert [bag.tracks for bag in first.bags] == [{Track.WORD_REPETITION}, {Track.BLOCK}]
    assert [bag.tracks for bag in second.bags] == [set()]
    assert [word.text for word in second.words] == ["then", "we", "left"]
