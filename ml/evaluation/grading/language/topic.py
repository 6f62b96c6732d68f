"""How well true answers are told from shuffled ones, for speakers that were not trained on."""

import random
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

from ml.grading.language.encoder import MEANING
from ml.grading.language.scale import OFF_TOPIC_BELOW
from ml.grading.language.topic import Relevance, TopicDetector, own_words, relevance_file
from ml.models.layers import load_network
from ml.training.cache import Cache
from ml.training.corpora import FOLDS
from ml.training.grading.language.mishearing import WORD_ERROR_RATES, Mishearer
from ml.training.grading.language.states import encoder_of, word_states
from ml.training.grading.language.topic import Pair, mean_states, states_of, wrong_answers
from ml.training.grading.language.topic_examples import Exchange, Words, exchanges

# Each answer is tried against the other prompts of a shuffled group of this size.
GROUP = 32
MISHEARD_ANSWERS = 200

# Whether it is a true answer, the detector's probability, and the plain cosine.
Trial = tuple[bool, float, float]


def evaluate_topic(data: Path, models: Path, store: Cache) -> dict:
    found = exchanges(data)
    states = states_of(found, store)
    networks = {fold: load_network(Relevance(), relevance_file(models, fold)) for fold in FOLDS}
    trials: dict[str, list[Trial]] = defaultdict(list)
    for fold, network in networks.items():
        for name, tested, others in _conditions(found, fold):
            trials[name] += _trials(network, tested, others, states)
    return {
        **{name: _figures(rows) for name, rows in trials.items()},
        "misheard": _misheard(found, networks, states, store),
        "model_written": _model_written(TopicDetector.load(models, encoder_of(MEANING))),
    }


def _conditions(
    found: Sequence[Exchange], fold: str
) -> Iterator[tuple[str, list[Exchange], list[Exchange]]]:
    """The exchanges to test, and those that lend the wrong answers."""
    held_out = [each for each in found if each.fold == fold]
    tasks = [each for each in held_out if each.task_kind in ("picture", "story")]
    seen = [each for each in tasks if each.unseen_in != fold]
    unseen = [each for each in tasks if each.unseen_in == fold]
    yield "seen", seen, seen
    yield "unseen", unseen, tasks
    yield "unseen_both", unseen, unseen
    asked = {each.prompts for each in found if each.fold != fold}
    questions = [each for each in held_out if not each.task]
    yield "questions_seen", [each for each in questions if each.prompts in asked], questions
    yield "questions_unseen", [each for each in questions if each.prompts not in asked], questions


@torch.no_grad()
def _trials(
    network: Relevance,
    tested: Sequence[Exchange],
    others: Sequence[Exchange],
    states: Mapping[Words, Tensor],
) -> Iterator[Trial]:
    chance = random.Random(0)
    for start in range(0, len(tested), GROUP):
        own = list(tested[start : start + GROUP])
        group = own + chance.sample(others, min(GROUP, len(others)))
        pairs: list[Pair] = [(chance.choice(each.prompts), each) for each in group]
        prompts, answers = [prompt for prompt, _ in pairs[: len(own)]], [e.answer for e in group]
        chances = network([states[p] for p in prompts], [states[a] for a in answers]).sigmoid()
        cosines = mean_states(prompts, states) @ mean_states(answers, states).T
        is_wrong = wrong_answers(pairs, states).numpy()
        for row, prompt in enumerate(prompts):
            is_own = bool(own_words(prompt, answers[row]))
            yield True, is_own * float(chances[row, row]), float(cosines[row, row])
            for column in len(own) + np.flatnonzero(is_wrong[row, len(own) :]):
                yield False, float(chances[row, column]), float(cosines[row, column])


def _figures(trials: Sequence[Trial]) -> dict:
    truth, chances, cosines = map(np.array, zip(*trials, strict=True))
    figures = {
        "auc": roc_auc_score(truth, chances),
        "cosine_auc": roc_auc_score(truth, cosines) if cosines.any() else None,
        "true_answers_flagged": np.mean(chances[truth] < OFF_TOPIC_BELOW),
        "wrong_answers_flagged": np.mean(chances[~truth] < OFF_TOPIC_BELOW),
    }
    rounded = {name: round(float(each), 3) for name, each in figures.items() if each is not None}
    return {"answers": int(truth.sum()), **rounded}


def _misheard(
    found: Sequence[Exchange],
    networks: Mapping[str, Relevance],
    states: Mapping[Words, Tensor],
    store: Cache,
) -> dict:
    """By word error rate, on some of the pictures and stories whose subjects were seen."""
    chance, figures = random.Random(0), {}
    mishear = Mishearer(word for each in found for word in each.answer)
    seen = [each for fold in FOLDS for each in next(_conditions(found, fold))[1]]
    some = chance.sample(seen, min(MISHEARD_ANSWERS, len(seen)))
    for rate in (0, *WORD_ERROR_RATES):
        heard = dict(states)
        if rate:
            texts = [mishear(each.answer, rate, chance) for each in some]
            heard |= zip((e.answer for e in some), word_states(texts, MEANING, store), strict=True)
        trials: list[Trial] = []
        for fold, network in networks.items():
            tested = [each for each in some if each.fold == fold]
            trials += _trials(network, tested, tested, heard)
        figures[str(rate)] = _figures(trials)
    return figures


def _model_written(detector: TopicDetector) -> dict:
    groups = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))
    return {
        name: _figures(
            [
                (prompt == asked, detector.on_topic(prompt, answer.split()), 0.0)
                for prompt in pairs
                for asked, answer in pairs.items()
            ]
        )
        for name, pairs in groups.items()
    }
