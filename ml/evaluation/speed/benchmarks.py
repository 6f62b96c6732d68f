"""The analysis beside a peer, and an hour beside six minutes. Each says if it met its targets."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from ml.asr.whisper import Weights
from ml.evaluation.speed.peer import PEER, peer_command
from ml.evaluation.speed.runs import timed
from ml.evaluation.speed.speech import Speech

Command = Callable[[Path], Sequence[str]]

PEER_MINUTES = 5
MOST_OF_PEER = 0.75
SHORT_MINUTES = 6
TIMES_LONGER = 10
MOST_TIMES_SLOWER = 11.0
MOST_TIMES_LARGER = 1.3
MOST_GIB = 3.0


def beside_peer(analyse: Command, speech: Speech, scratch: Path, rounds: int) -> bool:
    print(f"{PEER_MINUTES} minutes of {speech.description}", flush=True)
    recording = speech.write(scratch / "speech.wav", PEER_MINUTES)
    Weights.fetch()
    peer = peer_command(recording, scratch)
    ratios = []
    for _ in range(rounds):
        ours, theirs = timed(analyse(recording)), timed(peer)
        print(f"  Hearken: {ours}\n  {PEER}: {theirs}", flush=True)
        ratios.append(ours.seconds / theirs.seconds)
    return _verdict("Hearken's time over the peer's", median(ratios), MOST_OF_PEER)


def by_length(analyse: Command, speech: Speech, scratch: Path) -> bool:
    print(f"{SHORT_MINUTES} minutes of {speech.description}, once and {TIMES_LONGER} times over")
    Weights.fetch()
    short = timed(analyse(speech.write(scratch / "short.wav", SHORT_MINUTES)))
    print(f"  {SHORT_MINUTES} minutes: {short}", flush=True)
    long = timed(analyse(speech.write(scratch / "long.wav", SHORT_MINUTES, TIMES_LONGER)))
    print(f"  {SHORT_MINUTES * TIMES_LONGER} minutes: {long}")
    verdicts = [
        _verdict("Times the time", long.seconds / short.seconds, MOST_TIMES_SLOWER),
        _verdict("Times the memory", long.peak_bytes / short.peak_bytes, MOST_TIMES_LARGER),
        _verdict("GiB", long.peak_bytes / 2**30, MOST_GIB),
    ]
    return all(verdicts)


def _verdict(name: str, value: float, most: float) -> bool:
    print(f"{name}: {value:.2f} (at most {most:g}: {'met' if value <= most else 'MISSED'})")
    return value <= most
