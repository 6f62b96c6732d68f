"""Linear layers in 8-bit integers, which are much faster on a CPU."""

import warnings

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """Scales each row alone, so that a loud row costs the others no precision."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        if "fbgemm" not in torch.backends.quantized.supported_engines:
            torch.backends.quantized.engine = "qnnpack"  # Arm
        scales = _largest(weight)[:, 0].clamp(min=1e-8).double() / 127
        with warnings.catch_warnings(action="ignore"):  # deprecated, but torch is pinned
            zeros = torch.zeros(len(scales), dtype=torch.long)
            quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(quantised, None)
        self.bias = torch.zeros(len(scales)) if bias is None else bias.clone()

    def forward(self, x: Tensor) -> Tensor:
        size = _largest(x).clamp_(min=1e-6)
        # The last argument keeps to 7 bits, as 8 overflow on processors without VNNI.
        product = torch.ops.quantized.linear_dynamic(x / size, self.packed, True)
        return torch.addcmul(self.bias, product, size, out=product)


def _largest(rows: Tensor) -> Tensor:
    """Each row's largest magnitude, without the copy that `abs` makes."""
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
