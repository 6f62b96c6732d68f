from pathlib import Path

from ml.audio.decode import decode
from ml.demo import DEMO_RECORDING
from ml.evaluation.clinician import in_the_room
from ml.evaluation.whole_recordings import WholeRecording, labelled_recordings_in
from ml.types import InputError
from webapp.benchmarks.live.wait import LENGTH_MS, bench_wait


def bench_live(speech: Path | None, only: str | None, rounds: int) -> bool:
    """`speech` is a recording, or a folder of labelled ones. Counts need the labels."""
    labelled = labelled_recordings_in(speech) if speech and speech.is_dir() else []
    if only == "counts" and not labelled:
        raise InputError("The counts need a folder of labelled recordings. Give it with --speech.")
    met = []
    if only != "counts":
        most_said = max(labelled, key=_syllables_timed, default=None)
        path = most_said.path if most_said else speech or DEMO_RECORDING
        taps = [stroke.press for stroke in in_the_room(most_said, seed=0)] if most_said else []
        taps = [tap for tap in taps if tap.down_ms < LENGTH_MS]
        name = "the synthetic demo" if speech is None else path.name
        print(f"Ten minutes of {name}, with {len(taps)} simulated taps", flush=True)
        met.append(bench_wait(decode(path).samples, taps, rounds))
    if only != "wait" and labelled:
        from webapp.benchmarks.live.counts import bench_counts

        met.append(bench_counts(labelled))
    return all(met)


def _syllables_timed(recording: WholeRecording) -> int:
    return sum(word.syllables for word in recording.words if word.span.end_ms < LENGTH_MS)
