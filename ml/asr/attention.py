"""Attention to a window's audio, which is the slowest thing that Whisper does in floating point."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ml.models import hardware


class AudioAttention:
    """Takes tensors of shape (1, heads, places, width).

    Unless it must be `exact`, it works in 16 bits on a processor that has them: twice as fast.
    """

    def __init__(self, keys: Tensor, values: Tensor, exact: bool = False) -> None:
        self.is_halved = not exact and keys.is_cpu and hardware.has_bfloat16()
        if self.is_halved:
            # What all the keys share changes no weight, and would use up the scores' precision.
            keys = (keys - keys.mean(2, keepdim=True)).mul_(keys.shape[-1] ** -0.5)
            self.keys, self.values = _halved(keys), _halved(values)
        else:
            self.keys, self.values = keys.contiguous(), values.contiguous()

    def __call__(self, queries: Tensor) -> Tensor:
        if not self.is_halved:
            return F.scaled_dot_product_attention(queries, self.keys, self.values)
        # PyTorch's fused attention is no quicker in 16 bits without AMX.
        scores = torch.bmm(_halved(queries), self.keys.mT)
        return torch.bmm(torch.softmax(scores, -1, out=scores), self.values).float()[None]


def _halved(x: Tensor) -> Tensor:
    return x[0].to(torch.bfloat16, memory_format=torch.contiguous_format)
