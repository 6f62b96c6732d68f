"""What the decoder attends to, for a batch of windows: their audio, and their texts so far."""

import torch
from torch import Tensor

from ml.asr.attention import AudioAttention

KeysAndValues = tuple[Tensor, Tensor]
# Room is made for this many tokens at a time.
GROWTH = 64


class Memory:
    """A window's beams write into one list of tokens, and each sees only its own line of descent,
    so that nothing is copied when a beam splits or dies."""

    def __init__(self, audio: list[list[AudioAttention]]) -> None:
        # By window and layer.
        self.audio = audio
        # The length of each beam's text.
        self.length = 0
        # By window, head, beam and token in the list. None until the texts begin to branch.
        self.seen: Tensor | None = None
        self._text: dict[int, Tensor] = {}

    def branch(self, sources: Tensor) -> None:
        """`sources` says, by window and beam, which of the last beams each one continues."""
        windows, beams = sources.shape
        true = torch.ones((), dtype=torch.bool, device=sources.device)
        before = true.expand(windows, 1, 1, self.length) if self.seen is None else self.seen
        inherited = before.take_along_dim(sources[:, None, :, None], 2)
        own = true.expand(beams).diag().expand(windows, 1, -1, -1)
        self.seen = torch.cat([inherited, own], -1)

    def write(self, layer: int, keys: Tensor, values: Tensor) -> KeysAndValues:
        """Adds the newest tokens to a layer's list, and gives all of it."""
        new = torch.stack([keys, values], 1)
        if self.seen is None:
            self._text[layer] = new
            return keys, values
        text, end = self._text[layer], self.seen.shape[-1]
        if text.shape[3] < end:
            text = self._text[layer] = torch.nn.functional.pad(text, (0, 0, 0, GROWTH))
        text[..., end - new.shape[3] : end, :] = new
        return text[:, 0, :, :end], text[:, 1, :, :end]

    def keep_windows(self, rows: list[int]) -> None:
        self.audio = [self.audio[row] for row in rows]
        self._text = {layer: text[rows] for layer, text in self._text.items()}
        self.seen = None if self.seen is None else self.seen[rows]
