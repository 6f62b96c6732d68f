import io

import av
import numpy as np

from ml.audio.decode import SAMPLE_RATE

# As static/js/recorder/microphone.js asks for.
BITS_PER_SECOND = 128_000


def as_a_browser_records(samples: np.ndarray) -> bytes:
    """Opus in WebM, with no index. The rate is constant, so a share of the bytes is one of time."""
    file = io.BytesIO()
    with av.open(file, "w", format="webm", options={"live": "1"}) as container:
        options = {"vbr": "off", "frame_duration": "60", "compression_level": "0"}
        track = container.add_stream("libopus", rate=48_000, layout="mono", options=options)
        track.bit_rate = BITS_PER_SECOND
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate = SAMPLE_RATE
        container.mux([*track.encode(frame), *track.encode(None)])
    return file.getvalue()
