"""Hearken's Whisper is the published one."""

import pytest
import torch

from ml.asr.adapter import Adapter
from ml.asr.decoder import Decoder
from ml.asr.encoder import Encoder
from ml.asr.whisper import Weights
from ml.audio.decode import decode
from ml.demo import DEMO_RECORDING
from ml.models.downloads import fetch_model
from ml.models.folder import ModelFolder
from ml.models.layers import load_network
from ml.options import ModelSet

pytestmark = pytest.mark.models


@torch.no_grad()
def test_encoder_and_decoder_agree_with_the_reference_library():
    from transformers import WhisperFeatureExtractor, WhisperModel

    weights = Weights.fetch()
    reference = WhisperModel.from_pretrained(
        fetch_model("openai/whisper-small", ("config.json", "model.safetensors"))
    )
    samples = decode(DEMO_RECORDING).samples[: 30 * 16_000]
    mel = WhisperFeatureExtractor()(samples, sampling_rate=16_000, return_tensors="pt")
    decoder = Decoder(weights, Adapter(), quantised=False)
    tokens = torch.tensor(
        [decoder.vocabulary.prefix + decoder.vocabulary.encode(["last", "summer"])]
    )
    expected = reference(mel.input_features, decoder_input_ids=tokens)

    states = Encoder(weights)(samples)
    # Beside a longer window, and beside a beam that goes astray: neither may be heard.
    true_states = expected.encoder_last_hidden_state[0, :, None]
    memory = decoder.cross_attention_memory(
        [true_states, torch.cat([true_states, true_states[:99]])]
    )
    *_, first, second = tokens[0].tolist()
    hidden = [
        decoder(tokens[:, :4].expand(2, -1), memory)[0],
        decoder.step(torch.tensor([[99, first]] * 2), torch.tensor([[0, 0]] * 2), memory)[0, 1:],
    ]
    memory.keep_windows([0])
    hidden.append(decoder.step(torch.tensor([[second, 99]]), torch.tensor([[1, 0]]), memory)[0, :1])

    assert torch.cosine_similarity(states[:, -1].float(), true_states[:, 0]).mean() > 0.96
    assert torch.cosine_similarity(torch.cat(hidden), expected.last_hidden_state[0]).min() > 0.99


@torch.no_grad()
def test_every_tensor_follows_the_weights_to_another_device():
    """PyTorch's "meta" device computes nothing, but refuses a mix of devices as a GPU does."""
    weights = Weights.fetch(device=torch.device("meta"))
    decoder = Decoder(weights, Adapter())

    states = Encoder(weights)(decode(DEMO_RECORDING).samples[:16_000])
    memory = decoder.cross_attention_memory([torch.zeros(states.shape), torch.zeros(states.shape)])
    decoder(torch.tensor([decoder.vocabulary.prefix] * 2), memory)
    memory.keep_windows([1])
    hidden = decoder.step(torch.tensor([[5, 6]]), torch.tensor([[0, 0]]), memory)

    assert states.is_meta
    assert decoder.token_scores(hidden).is_meta
    assert decoder.language_scores(hidden).is_meta


@torch.no_grad()
def test_a_quantised_decoder_holds_the_adapter_at_every_place_but_the_first():
    weights = Weights.fetch()
    states = Encoder(weights)(decode(DEMO_RECORDING).samples[:64_000])
    adapter = load_network(Adapter(), ModelFolder(ModelSet.OPEN.folder).adapter)

    def hidden(decoder):
        memory = decoder.cross_attention_memory([states])
        prefix = decoder(torch.tensor([decoder.vocabulary.prefix]), memory)
        token = torch.tensor([decoder.vocabulary.encode(["last"])])
        return torch.cat([prefix, decoder.step(token, torch.tensor([[0]]), memory)], 1)[0]

    found = hidden(Decoder(weights, adapter))
    adapted = hidden(Decoder(weights, adapter, quantised=False))
    plain = hidden(Decoder(weights, Adapter(), quantised=False))

    assert torch.cosine_similarity(found[0], plain[0], 0) > 0.99
    assert ((found - adapted).norm(dim=1) < (found - plain).norm(dim=1) / 2)[1:].all()
