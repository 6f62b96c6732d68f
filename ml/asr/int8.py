"""Linear layers in 8-bit integers, which are much faster on a CPU."""

import warnings

import torch
from torch import Tensor, nn

from ml.models import hardware

LARGEST_INTEGER = 127
# Of a weight, so that they stay in the processor's cache while they are quantised.
ROWS_AT_ONCE = 128


class Int8Linear(nn.Module):
    """Scales each row alone, so that a loud row costs the others no precision.

    `few_rows` says that it will be given a token or so at a time, and not a whole window.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None, few_rows: bool = False) -> None:
        super().__init__()
        integers, steps = zip(*map(_quantised, weight.detach().split(ROWS_AT_ONCE)), strict=True)
        product = _PlainProduct if hardware.has_vnni() and not few_rows else _PackedProduct
        self.product = product(torch.cat(integers), torch.cat(steps)[:, 0])
        self.bias = torch.zeros(len(weight)) if bias is None else bias.clone()

    def forward(self, x: Tensor) -> Tensor:
        product, sizes = self.product(x)
        return torch.addcmul(self.bias, product, sizes, out=product)


class _PlainProduct:
    """Quicker to load, quicker on many rows and one bit more exact, but very slow without VNNI."""

    def __init__(self, integers: Tensor, steps: Tensor) -> None:
        self.integers, self.steps = integers.T, steps

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The product of the scaled rows, and what to multiply each row by."""
        integers, steps = _quantised(x)
        product = torch._int_mm(integers.flatten(0, -2), self.integers).float().mul_(self.steps)
        return product.view(*x.shape[:-1], len(self.steps)), steps


class _PackedProduct:
    def __init__(self, integers: Tensor, steps: Tensor) -> None:
        torch.backends.quantized.engine = hardware.integer_engine()
        zeros = torch.zeros(len(steps), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # deprecated, but torch is pinned
            weight = torch._make_per_channel_quantized_tensor(integers, steps.double(), zeros, 0)
        self.packed = torch.ops.quantized.linear_prepack(weight, None)

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        sizes = _largest(x)
        # The last argument keeps to 7 bits, as 8 overflow on processors without VNNI.
        return torch.ops.quantized.linear_dynamic(x / sizes, self.packed, True), sizes


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The integers, and what 1 stands for in each row."""
    steps = _largest(rows).div_(LARGEST_INTEGER)
    return (rows / steps).round_().to(torch.int8), steps


def _largest(rows: Tensor) -> Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_(min=1e-8)
