"""The peer: faster-whisper, transcribing only. Run as a script, it imports nothing of Hearken."""

import sys
from pathlib import Path

PEER = "faster-whisper small, int8, batched"
BATCH_SIZE = 8


def peer_command(recording: Path, scratch: Path) -> list[str]:
    """Converts the weights that Hearken itself uses, which is not timed."""
    import torch
    from ctranslate2.converters import TransformersConverter

    from ml.asr.whisper import REPOSITORY
    from ml.models.downloads import REVISIONS

    converter = TransformersConverter(
        REPOSITORY, copy_files=["tokenizer.json"], revision=REVISIONS[REPOSITORY]
    )
    model = converter.convert(str(scratch / "peer"), quantization="int8")
    # As many threads as Hearken has. Its own default is four, whatever the machine.
    return [sys.executable, __file__, model, str(recording), str(torch.get_num_threads())]


def _transcribe(model: str, recording: str, threads: str) -> None:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    whisper = WhisperModel(model, compute_type="int8", cpu_threads=int(threads))
    segments, _ = BatchedInferencePipeline(whisper).transcribe(
        recording, batch_size=BATCH_SIZE, word_timestamps=True
    )
    for segment in segments:
        print(segment.text)


if __name__ == "__main__":
    _transcribe(*sys.argv[1:])
