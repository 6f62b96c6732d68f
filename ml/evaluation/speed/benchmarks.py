"""The analysis beside a peer, an hour beside six minutes, and many short files."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median

from ml.asr.whisper import Weights
from ml.audio.probe import probe
from ml.evaluation.speed.peer import PEER, peer_command
from ml.evaluation.speed.runs import timed
from ml.evaluation.speed.speech import Speech
from ml.training.corpora import fluent_learners
from ml.types import InputError

# From input files to a command line.
Command = Callable[..., Sequence[str]]

PEER_MINUTES = 5
MOST_OF_PEER = 0.5
SHORT_MINUTES = 6
TIMES_LONGER = 10
MOST_TIMES_SLOWER = 11.0
MOST_TIMES_LARGER = 1.3
MOST_GIB = 3.0
SENTENCES = 101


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
    long_minutes = SHORT_MINUTES * TIMES_LONGER
    print(f"{SHORT_MINUTES} and {long_minutes} minutes of {speech.description}")
    Weights.fetch()
    short = timed(analyse(speech.write(scratch / "short.wav", SHORT_MINUTES)))
    print(f"  {SHORT_MINUTES} minutes: {short}", flush=True)
    long = timed(analyse(speech.write(scratch / "long.wav", long_minutes)))
    print(f"  {long_minutes} minutes: {long}")
    verdicts = [
        _verdict("Times the time", long.seconds / short.seconds, MOST_TIMES_SLOWER),
        _verdict("Times the memory", long.peak_bytes / short.peak_bytes, MOST_TIMES_LARGER),
        _verdict("GiB", long.peak_bytes / 2**30, MOST_GIB),
    ]
    return all(verdicts)


def short_files(analyse: Command, grade: Command, data: Path, scratch: Path) -> None:
    """One sentence and then many, so that the difference leaves out the start-up."""
    rows = fluent_learners(data)[:SENTENCES]
    if len(rows) < 2:
        raise InputError(f"{data} is not a data folder with learners' sentences.")
    seconds = mean(probe(row.path).duration_ms for row in rows) / 1000
    print(f"{len(rows)} learners' sentences, of {seconds:.1f} s on average", flush=True)
    Weights.fetch()

    def analysing(count: int) -> Sequence[str]:
        return analyse(*(row.path for row in rows[:count]))

    def grading(count: int) -> Sequence[str]:
        answers = [(row.speaker, row.path.resolve(), " ".join(row.words)) for row in rows[:count]]
        with (manifest := scratch / "answers.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("candidate", "file", "text"), *answers])
        return grade(manifest)

    for name, command in (("analyse", analysing), ("grade", grading)):
        one, many = timed(command(1)), timed(command(len(rows)))
        each = (many.seconds - one.seconds) / (len(rows) - 1)
        print(f"  {name}, one: {one}\n  {name}, all: {many}; {each:.2f} s each more", flush=True)


def _verdict(name: str, value: float, most: float) -> bool:
    print(f"{name}: {value:.2f} (at most {most:g}: {'met' if value <= most else 'MISSED'})")
    return value <= most
