"""Whether an answer fits its prompt, by attention over a frozen sentence encoder's states."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ml.grading.language.encoder import MEANING_WIDTH, TextEncoder
from ml.grading.language.words import meant_words, said_once
from ml.models.layers import load_network
from ml.text.spoken import spoken_words

# Ten minutes of speech. What follows cannot change what an answer is about.
LONGEST_ANSWER = 1200
# An answer may borrow the prompt's words. Past this share of either, it is reading them back.
READ_BACK_SHARE = 0.8
# Fewer borrowed words than this can be a whole answer: "I live in a house".
SHORTEST_READ_BACK = 8
# Training cuts answers here, so the network is told of no greater length.
LONGEST_TRAINED = 90
ADAPTER_WIDTH = 48


class Relevance(nn.Module):
    """The prompt attends to the answer's words. The adapters start at nothing, so training sets
    out from the encoder's own sense of likeness, which holds for any topic."""

    def __init__(self) -> None:
        super().__init__()
        self.prompt, self.answer = _Adapter(), _Adapter()
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        self.direct = nn.Linear(3, 1)
        self.judge = nn.Sequential(nn.Linear(7, 16), nn.Tanh(), nn.Linear(16, 1))
        nn.init.ones_(self.direct.weight)

    def forward(self, prompts: Sequence[Tensor], answers: Sequence[Tensor]) -> Tensor:
        """The log odds that each answer (column) fits each prompt (row)."""
        asked, asked_weights, asked_mean, asked_facts = self.prompt(prompts)
        said, said_weights, said_mean, said_facts = self.answer(answers)
        query = F.normalize((asked_weights.softmax(1)[..., None] * asked).sum(1), dim=-1)
        likeness = said @ query.T
        attention = (said_weights[..., None] + 4 * self.sharpness * likeness).softmax(1)
        attended = (attention * likeness).sum(1)
        size = (attention.transpose(1, 2) @ said).norm(dim=-1)
        paths = torch.stack([asked_mean @ said_mean.T, attended.T, (attended / size).T], -1)
        paths = 5 * (paths - 0.2)
        facts = torch.broadcast_tensors(asked_facts[:, None], said_facts[None])
        return (self.direct(paths) + 3 * self.judge(torch.cat([paths, *facts], -1)))[..., 0]


class _Adapter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.Linear(MEANING_WIDTH, ADAPTER_WIDTH)
        # A shift of the state, the word's weight, and how little it binds the answer's subject.
        self.up = nn.Linear(ADAPTER_WIDTH, MEANING_WIDTH + 2)
        nn.init.zeros_(self.up.weight)
        nn.init.zeros_(self.up.bias)

    def forward(self, texts: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        states = pad_sequence(list(texts), batch_first=True).float()
        lengths = torch.tensor([len(text) for text in texts])
        is_word = torch.arange(states.shape[1]) < lengths[:, None]
        hidden = F.dropout1d(F.gelu(self.down(states)).transpose(1, 2), 0.1, self.training)
        shift, weights, vague = self.up(hidden.transpose(1, 2)).split([MEANING_WIDTH, 1, 1], -1)
        facts = [lengths.clamp(max=LONGEST_TRAINED).log() - 3, (vague[..., 0] * is_word).sum(1)]
        return (
            F.normalize(states + 0.3 * shift, dim=-1),
            (3 * weights[..., 0]).masked_fill(~is_word, -torch.inf),
            F.normalize(states.sum(1), dim=-1),
            torch.stack([facts[0], facts[1] / lengths], -1),
        )


def relevance_file(folder: Path, fold: str) -> Path:
    return folder / f"topic-{fold}.safetensors"


def own_words(prompt: Sequence[str], answer: Sequence[str]) -> list[str]:
    """The answer without a reading of its prompt. Empty if there is little else."""
    blocks = SequenceMatcher(None, prompt, answer, autojunk=False).get_matching_blocks()
    borrowed = {at for _, start, size in blocks if size > 1 for at in range(start, start + size)}
    is_all_borrowed = len(borrowed) >= READ_BACK_SHARE * len(answer)
    if len(borrowed) >= READ_BACK_SHARE * len(prompt):
        return [] if is_all_borrowed else [w for at, w in enumerate(answer) if at not in borrowed]
    return [] if is_all_borrowed and len(borrowed) >= SHORTEST_READ_BACK else list(answer)


class TopicDetector:
    """Averages the folds' networks, which between them have learnt from every interview."""

    def __init__(self, networks: Sequence[Relevance], encoder: TextEncoder) -> None:
        self.networks, self.encoder = networks, encoder

    @classmethod
    def load(cls, folder: Path, encoder: TextEncoder) -> "TopicDetector":
        files = sorted(folder.glob(relevance_file(folder, "*").name))
        return cls([load_network(Relevance(), file) for file in files], encoder)

    @torch.no_grad()
    def on_topic(self, prompt: str, verbatim: Sequence[str]) -> float:
        """The probability, had it been as likely as not before the answer was heard."""
        asked = meant_words(spoken_words(prompt))[:LONGEST_ANSWER]
        answer = said_once(meant_words(verbatim))[:LONGEST_ANSWER]
        if not asked:
            return float(bool(answer))  # a prompt with no words rules nothing out
        if not (answer := own_words(asked, answer)):
            return 0.0
        pair = [self.encoder.read(asked)], [self.encoder.read(answer)]
        return float(torch.cat([network(*pair) for network in self.networks]).mean().sigmoid())
