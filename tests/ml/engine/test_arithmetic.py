"""The quick forms of the models' products give what full precision does, on any processor."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F

from ml.acoustic.head import SIGNAL_INPUTS, STATE_INPUTS, load_heads
from ml.acoustic.reader import TrackReader
from ml.asr.attention import AudioAttention
from ml.asr.int8 import Int8Linear
from ml.models import hardware
from ml.models.folder import find_models
from ml.models.layers import Standardise
from ml.types import Span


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


@pytest.mark.parametrize(
    ("supported", "chosen"),
    [(["onednn"], "onednn"), (["qnnpack"], "qnnpack"), (["onednn", "qnnpack"], "qnnpack")],
    ids=["Windows", "Apple silicon", "Linux on Arm"],
)
def test_each_systems_engine_gives_the_same_product(supported, chosen, monkeypatch, request):
    quantized = torch.backends.quantized
    request.addfinalizer(partial(setattr, quantized, "engine", hardware.integer_engine()))
    ids = dict(zip(quantized.supported_engines, torch._C._supported_qengines(), strict=True))
    if not set(supported) <= set(ids):
        pytest.skip("This build of PyTorch lacks that engine.")
    monkeypatch.setattr(torch._C, "_supported_qengines", lambda: [ids[name] for name in supported])
    weight, x = torch.randn(200, 96), torch.randn(5, 96)

    found = Int8Linear(weight, few_rows=True)(x)

    assert quantized.engine == chosen
    assert error_by_row(found, F.linear(x, weight)).max() < 0.03


@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_attention_holds_when_the_keys_share_a_large_part(has_bfloat16, monkeypatch):
    monkeypatch.setattr(hardware, "has_bfloat16", lambda: has_bfloat16)
    queries, (keys, values) = torch.randn(1, 3, 4, 64), torch.randn(2, 1, 3, 50, 64)
    keys += 100 * torch.randn(64)

    found = AudioAttention(keys, values)(queries)

    assert error_by_row(found, F.scaled_dot_product_attention(queries, keys, values)).max() < 0.03


def test_scaling_the_weights_gives_what_scaling_the_frames_does():
    layer, frames = Standardise(40, 8, dropout=0), 3 * torch.randn(1, 200, 40) + 5
    layer.fit(list(frames))

    torch.testing.assert_close(layer.eval()(frames), layer.train()(frames))


def test_a_folds_two_heads_are_averaged_and_16_bits_move_no_score_far(monkeypatch):
    monkeypatch.setattr(hardware, "has_bfloat16", lambda: True)
    first, second = heads = load_heads(find_models("full"), ["1"])
    mean = torch.cat([first.states.mean, first.signals.mean])
    spread = torch.cat([first.states.spread, first.signals.spread])
    inputs = mean + spread * torch.randn(100, STATE_INPUTS + SIGNAL_INPUTS)
    reader = TrackReader(heads, duration_ms=4000)

    reader.feed(Span(0, 4000), inputs)

    exact = (first(inputs[None]) + second(inputs[None]))[0] / 2
    assert (torch.from_numpy(reader.scores) - exact).abs().max() < 0.15
