"""Trains the off-topic detector. The wrong answers are those to a batch's other prompts."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ml.grading.language.encoder import MEANING
from ml.grading.language.topic import Relevance, relevance_file
from ml.models.layers import save_network
from ml.training.cache import Cache
from ml.training.corpora import FOLDS
from ml.training.grading.language.descent import descend
from ml.training.grading.language.states import word_states
from ml.training.grading.language.topic_examples import (
    OPEN_PROMPTS,
    SHORTEST_TASK,
    Exchange,
    Words,
    as_prompt,
    exchanges,
)

EPOCHS = 2
PAIRS_PER_STEP = 48
LEARNING_RATE = 0.004
OPEN_PROMPT_SHARE = 0.08
# Two questions whose cosine is higher ask much the same, so each one's answer may fit the other.
SAME_QUESTION = 0.6

_OPEN = {kind: [*map(as_prompt, prompts)] for kind, prompts in OPEN_PROMPTS.items()}

Pair = tuple[Words, Exchange]


def states_of(found: Sequence[Exchange], store: Cache) -> dict[Words, Tensor]:
    answers = [each.answer for each in found]
    prompts = {prompt for each in found for prompt in each.prompts}.union(*_OPEN.values())
    return {
        text: states
        for texts in (answers, sorted(prompts))
        for text, states in zip(texts, word_states(texts, MEANING, store), strict=True)
    }


def train_topic(data: Path, out: Path, store: Cache) -> None:
    found = exchanges(data)
    states = states_of(found, store)
    for fold in FOLDS:
        usable = [each for each in found if fold not in (each.fold, each.unseen_in)]
        save_network(fit_relevance(usable, states), relevance_file(out, fold))


def fit_relevance(found: Sequence[Exchange], states: Mapping[Words, Tensor]) -> Relevance:
    torch.manual_seed(0)
    network, chance, batches = Relevance(), random.Random(0), []
    for _ in range(EPOCHS):
        # Answers of like length go together, so that length cannot give a wrong one away.
        cut = [((_prompt(each, chance), each), _length(each, chance)) for each in found]
        cut.sort(key=lambda item: item[1] * chance.uniform(0.5, 1.5))
        some = [cut[at : at + PAIRS_PER_STEP] for at in range(0, len(cut), PAIRS_PER_STEP)]
        batches += chance.sample(some, len(some))

    def loss(batch: list[tuple[Pair, int]]) -> Tensor:
        pairs = [pair for pair, _ in batch]
        odds = network(
            [states[prompt] for prompt, _ in pairs],
            [states[each.answer][:length] for (_, each), length in batch],
        )
        is_wrong = wrong_answers(pairs, states)
        wrong = (F.softplus(odds) * is_wrong).sum(1) / is_wrong.sum(1).clamp(min=1)
        return (F.softplus(-odds.diagonal()) + wrong).mean()

    descend(network, batches, loss, LEARNING_RATE)
    return network


def _prompt(exchange: Exchange, chance: random.Random) -> Words:
    is_open = exchange.task_kind in _OPEN and chance.random() < OPEN_PROMPT_SHARE
    return chance.choice(_OPEN[exchange.task_kind] if is_open else exchange.prompts)


def _length(exchange: Exchange, chance: random.Random) -> int:
    """A test's answers are shorter than the set tasks, so half of those are cut."""
    whole = len(exchange.answer)
    return (
        chance.randint(SHORTEST_TASK, whole) if exchange.task and chance.random() < 0.5 else whole
    )


def mean_states(texts: Sequence[Words], states: Mapping[Words, Tensor]) -> Tensor:
    return F.normalize(torch.stack([states[text].float().mean(0) for text in texts]), dim=-1)


def wrong_answers(pairs: Sequence[Pair], states: Mapping[Words, Tensor]) -> Tensor:
    """Whether each pair's answer (column) is off the topic of each pair's prompt (row)."""
    subjects = np.array([each.subject for _, each in pairs])
    kinds = np.array([each.task_kind for _, each in pairs])
    is_open = np.array([prompt in _OPEN.get(each.task_kind, ()) for prompt, each in pairs])
    meanings = mean_states([prompt for prompt, _ in pairs], states)
    are_tasks = np.outer(subjects != "", subjects != "")
    fits = np.where(
        are_tasks, subjects[:, None] == subjects, (meanings @ meanings.T).numpy() > SAME_QUESTION
    )
    return torch.from_numpy(~(fits | (is_open[:, None] & (kinds[:, None] == kinds))))
