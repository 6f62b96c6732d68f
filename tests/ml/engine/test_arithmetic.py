"""The quick forms of Whisper's products give what full precision does, on any processor."""

import pytest
import torch
import torch.nn.functional as F

from ml.asr.attention import AudioAttention
from ml.asr.int8 import Int8Linear
from ml.models import hardware


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def error_by_row(found, expected):
    return (found - expected).norm(dim=-1) / expected.norm(dim=-1)


@pytest.mark.parametrize("has_vnni", [True, False])
@pytest.mark.parametrize("shape", [(5,), (2, 3)])
def test_a_loud_row_and_a_silent_one_cost_the_others_nothing(has_vnni, shape, monkeypatch):
    monkeypatch.setattr(hardware, "has_vnni", lambda: has_vnni)
    weight, bias, x = torch.randn(200, 96), torch.randn(200), torch.randn(*shape, 96)
    weight[7] = 0
    x[0] *= 1000
    x.view(-1, 96)[-1] = 0

    found = Int8Linear(weight, bias)(x)

    assert error_by_row(found, F.linear(x, weight, bias)).max() < 0.03


@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_attention_holds_when_the_keys_share_a_large_part(has_bfloat16, monkeypatch):
    monkeypatch.setattr(hardware, "has_bfloat16", lambda: has_bfloat16)
    queries, (keys, values) = torch.randn(1, 3, 4, 64), torch.randn(2, 1, 3, 50, 64)
    keys += 100 * torch.randn(64)

    found = AudioAttention(keys, values)(queries)

    assert error_by_row(found, F.scaled_dot_product_attention(queries, keys, values)).max() < 0.03
