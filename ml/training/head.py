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
from ml.models.hardware import has_bfloat16
from ml.text.lexicon import syllable_count
from ml.training.cache import Cache
from ml.training.example import Example
from ml.training.fitting import batches, fit, padded
from ml.types import Span

WEIGHT_DECAY = 0.1
# Frames this near to a mark's edge are neither right nor wrong.
EDGE_FRAMES = 2
FRAME_LOSS_WEIGHT = 3.0
# The last two tracks have no bags, and few frames to learn from.
DETAIL_WEIGHT = 4.0
PLANTED_BAG_WEIGHT = 0.5
# An exactly labelled example is cut into bags of a clip's length, to punish its worst frames.
BAG_FRAMES = 75
NO_BAG = -1


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    """Each tensor is by frame, and all but `inputs` then by track."""

    fold: str
    inputs: Tensor
    # 1 or 0 where it is known, and `known` says where.
    wanted: Tensor
    known: Tensor
    # The number of the bag that it is in, and whether that bag holds the track.
    bag: Tensor
    holds: Tensor
    is_exact: bool


def make_lesson(example: Example, cache: Cache) -> Lesson:
    samples = levelled(example.samples)
    windows = example.windows(cache)
    inputs = torch.cat([head_inputs(states, cut(samples, window)) for window, states in windows])
    wanted = torch.zeros(len(inputs), len(Track))
    known = torch.full_like(wanted, not example.bags)
    known[:, Track.WHOLE_SYLLABLE] = 0
    for given in example.bags:
        if Track.SOUND_REPETITION not in given.tracks:
            known[frames_of(given.span), Track.ATTEMPT] = 0.5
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
    bag, holds = _bags(example, (known > 0) & (wanted == 0))
    return Lesson(example.fold, inputs, wanted, known, bag, holds, is_exact=not example.bags)


def _bags(example: Example, is_fluent: Tensor) -> tuple[Tensor, Tensor]:
    bag = torch.full((len(is_fluent), len(LABELLED_TRACKS)), NO_BAG)
    holds = torch.zeros_like(bag, dtype=torch.bool)
    for number, given in enumerate(example.bags):
        bag[frames_of(given.span)] = number
        holds[frames_of(given.span)] = torch.tensor([t in given.tracks for t in LABELLED_TRACKS])
    if not example.bags:
        stretches = torch.arange(len(bag))[:, None] // BAG_FRAMES
        bag = stretches.where(is_fluent[:, : len(LABELLED_TRACKS)], NO_BAG)
        for mark in example.marks:
            if mark.track in LABELLED_TRACKS:
                bag[frames_of(mark.span), mark.track] = bag[:, mark.track].max() + 1
                holds[frames_of(mark.span), mark.track] = True
    return bag, holds


def new_head(lessons: Sequence[Lesson]) -> Head:
    head = Head()
    head.states.fit([lesson.inputs[:, :STATE_INPUTS] for lesson in lessons])
    head.signals.fit([lesson.inputs[:, STATE_INPUTS:] for lesson in lessons])
    torch.nn.init.constant_(head.score.get_parameter("1.bias"), -3)
    return head


def train_head(
    head: Head,
    rounds: Sequence[Sequence[Lesson]],
    rng: np.random.Generator,
    rate: float,
    batch_frames: int,
) -> None:
    def loss(batch: list[Lesson]) -> Tensor:
        inputs, mask = padded([lesson.inputs for lesson in batch])
        # Nearly twice as quick where the processor has it, and far slower where it has not.
        with torch.autocast("cpu", enabled=has_bfloat16()):
            scores = head(inputs, mask).float()
        wanted, _ = padded([lesson.wanted for lesson in batch])
        known, _ = padded([lesson.known for lesson in batch])
        by_frame = F.binary_cross_entropy_with_logits(scores, wanted, known, reduction="sum")
        by_bag = _bag_loss(scores[..., : len(LABELLED_TRACKS)], batch)
        return (FRAME_LOSS_WEIGHT * by_frame + BAG_FRAMES * by_bag) / mask.sum()

    steps = [
        batch
        for lessons in rounds
        for batch in batches(lessons, lambda lesson: len(lesson.inputs), batch_frames, rng)
    ]
    fit(head, steps, loss, rate, "head", WEIGHT_DECAY)


def _bag_loss(scores: Tensor, batch: Sequence[Lesson]) -> Tensor:
    """A bag's score is the mean of its best frames. These are by lesson, bag, frame and track."""
    bag, mask = padded([lesson.bag for lesson in batch])
    holds, _ = padded([lesson.holds for lesson in batch])
    numbers = torch.arange(int(bag.max()) + 1)
    inside = (bag[:, None] == numbers[:, None, None]) & mask[:, None, :, None]
    top = scores[:, None].where(inside, -torch.inf).topk(min(TOP_FRAMES, bag.shape[1]), 2).values
    counts = top.isfinite().sum(2)
    best = top.where(top.isfinite(), 0).sum(2) / counts.clamp(min=1)
    present = (inside & holds[:, None]).any(2)
    is_exact = torch.tensor([each.is_exact for each in batch])
    weights = (counts > 0) * torch.where(present & is_exact[:, None, None], PLANTED_BAG_WEIGHT, 1)
    return F.binary_cross_entropy_with_logits(best, present.float(), weights, reduction="sum")
