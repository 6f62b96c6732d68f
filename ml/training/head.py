"""Trains the acoustic head, from labels of whole clips and from planted stutters' exact times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ml.acoustic.head import STATE_INPUTS, Head, head_inputs
from ml.acoustic.tracks import LABELLED_TRACKS, Track
from ml.audio.windows import cut, levelled
from ml.counting.message import FRAGMENT_REPETITIONS
from ml.fusion.regions import TOP_FRAMES, frames_of
from ml.text.lexicon import syllable_count
from ml.training.cache import Cache
from ml.training.example import Example, Style
from ml.training.fitting import batches, draw, fit, padded, speaker_weights
from ml.types import Span

BATCH_FRAMES = 1500
WEIGHT_DECAY = 0.1
# Frames this near to a mark's edge are neither right nor wrong.
EDGE_FRAMES = 2
FRAME_LOSS_WEIGHT = 3.0
# The last two tracks have no bags, and few frames to learn from.
DETAIL_WEIGHT = 4.0
PLANTED_BAG_WEIGHT = 0.5
# An exactly labelled example is cut into bags of a clip's length, to punish its worst frames.
BAG_FRAMES = 75
# How often an example is drawn in an epoch: beside real stutters, and where there are none.
# Planted ones teach the attempts and their times, but too many blunt a head for real ones.
SHARES_BESIDE_REAL = {Style.PLAIN: 0.3, Style.PLANTED: 0.2}
SHARES_WITHOUT_REAL = {Style.PLAIN: 0.5, Style.PLANTED: 0.5, Style.LIFELIKE: 1.0}
MOST_SPEAKER_WEIGHT = 2.5


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    example: Example
    inputs: Tensor
    # By frame and track: 1 or 0 where it is known, and `known` says where.
    wanted: Tensor
    known: Tensor


def make_lesson(example: Example, cache: Cache) -> Lesson:
    samples = levelled(example.samples)
    inputs = torch.cat(
        [head_inputs(states, cut(samples, window)) for window, states in example.windows(cache)]
    )
    wanted = torch.zeros(len(inputs), len(Track))
    known = torch.full_like(wanted, not example.bags)
    known[:, Track.WHOLE_SYLLABLE] = 0
    for bag in example.bags:
        if Track.SOUND_REPETITION not in bag.tracks:
            known[frames_of(bag.span), Track.ATTEMPT] = 0.5
    for mark in example.marks:
        if mark.track is not Track.ATTEMPT:
            known[frames_of(mark.span, EDGE_FRAMES), mark.track] = 0
    for mark in example.marks:
        wanted[frames_of(mark.span), mark.track] = known[frames_of(mark.span), mark.track] = 1
    for event in example.events:
        # Only in a longer word is there a choice between a sound and a whole syllable.
        word = None if event.word is None else example.words[event.word]
        if event.kind in FRAGMENT_REPETITIONS and event.span and word and word.span:
            attempts = Span(event.span.start_ms, word.span.start_ms)
            known[frames_of(attempts), Track.WHOLE_SYLLABLE] = syllable_count(word.text) > 1
    known[:, Track.WHOLE_SYLLABLE :] *= DETAIL_WEIGHT
    return Lesson(example, inputs, wanted, known)


def new_head(lessons: Sequence[Lesson]) -> Head:
    head = Head()
    head.states.fit([lesson.inputs[:, :STATE_INPUTS] for lesson in lessons])
    head.signals.fit([lesson.inputs[:, STATE_INPUTS:] for lesson in lessons])
    torch.nn.init.constant_(head.score.get_parameter("1.bias"), -3)
    return head


def train_head(
    head: Head, lessons: Sequence[Lesson], rng: np.random.Generator, epochs: float, rate: float
) -> None:
    # Nearly twice as quick where the processor has it, and far slower where it has not.
    has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def loss(batch: list[Lesson]) -> Tensor:
        inputs, mask = padded([lesson.inputs for lesson in batch])
        with torch.autocast("cpu", enabled=has_bfloat16):
            scores = head(inputs, mask).float()
        wanted, _ = padded([lesson.wanted for lesson in batch])
        known, _ = padded([lesson.known for lesson in batch])
        by_frame = F.binary_cross_entropy_with_logits(scores, wanted, known, reduction="sum")
        by_bag = sum(_bag_loss(row, lesson) for row, lesson in zip(scores, batch, strict=True))
        return (FRAME_LOSS_WEIGHT * by_frame + BAG_FRAMES * by_bag) / mask.sum()

    steps = batches(
        draw(lessons, epochs * _times_drawn(lessons), rng),
        lambda lesson: len(lesson.inputs),
        BATCH_FRAMES,
        rng,
    )
    fit(head, list(steps), loss, rate, "head", WEIGHT_DECAY)


def _times_drawn(lessons: Sequence[Lesson]) -> np.ndarray:
    examples = [lesson.example for lesson in lessons]
    real = [place for place, example in enumerate(examples) if example.bags]
    shares = SHARES_BESIDE_REAL if real else SHARES_WITHOUT_REAL
    times = np.array([shares.get(example.style, 0.0) for example in examples])
    if real:
        weights = speaker_weights([examples[place].speaker for place in real])
        times[real] = np.minimum(weights, MOST_SPEAKER_WEIGHT)
    return times


def bag_scores(scores: Tensor) -> Tensor:
    return scores.topk(min(TOP_FRAMES, len(scores)), dim=0).values.mean(0)


def _bag_loss(scores: Tensor, lesson: Lesson) -> Tensor:
    tracks = len(LABELLED_TRACKS)
    scores = scores[: len(lesson.inputs), :tracks]
    if bags := lesson.example.bags:
        best = torch.stack([bag_scores(scores[frames_of(bag.span)]) for bag in bags])
        present = torch.tensor([[track in bag.tracks for track in LABELLED_TRACKS] for bag in bags])
        return F.binary_cross_entropy_with_logits(best, present.float(), reduction="sum")
    is_fluent = (lesson.known[:, :tracks] > 0) & (lesson.wanted[:, :tracks] == 0)
    fluent = scores.masked_fill(~is_fluent, -20)
    wrong = F.softplus(torch.stack([bag_scores(part) for part in fluent.split(BAG_FRAMES)])).sum()
    missed = sum(
        F.softplus(-bag_scores(scores[frames_of(mark.span), mark.track]))
        for mark in lesson.example.marks
        if mark.track in LABELLED_TRACKS
    )
    return wrong + PLANTED_BAG_WEIGHT * missed
