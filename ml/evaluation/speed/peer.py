"""The peer: faster-whisper, transcribing only. Run as a script, it imports nothing of Hearken."""

import sys
from pathlib import Path

PEER = "faster-whisper small, int8"


def peer_command(recording: Path, scratch: Path) -> list[str]:
    """Converts the weights that Hearken itself uses, which is not timed."""
    from ctranslate2.converters import TransformersConverter

    from ml.asr.whisper import REPOSITORY
    from ml.models.downloads import REVISIONS

    converter = TransformersConverter(
        REPOSITORY, copy_files=["tokenizer.json"], revision=REVISIONS[REPOSITORY]
    )
    model = converter.convert(str(scratch / "peer"), quantization="int8")
    return [sys.executable, __file__, model, str(recording)]


def _transcribe(model: str, recording: str) -> None:
    from faster_whisper import WhisperModel

    whisper = WhisperModel(model, compute_type="int8")
    for segment in whisper.transcribe(recording, word_timestamps=True)[0]:
        print(segment.text)


if __name__ == "__main__":
    _transcribe(*sys.argv[1:])
