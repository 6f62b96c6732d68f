"""Hearken's Whisper is the published one."""

import pytest
import torch

from ml.asr.adapter import Adapter
from ml.asr.decoder import Decoder
from ml.asr.encoder import Encoder
from ml.asr.whisper import Weights
from ml.audio.decode import decode
from ml.demo import DEMO_RECORDING
from ml.downloads import fetch_model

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
    # Beside a longer window, to show that padding in a batch is not heard.
    true_states = expected.encoder_last_hidden_state[0, :, None]
    memory = decoder.listen([true_states, torch.cat([true_states, true_states[:99]])])
    hidden = [decoder(part.expand(2, -1), memory)[0] for part in tokens.split([4, 1, 1], dim=1)]

    assert torch.cosine_similarity(states[:, -1].float(), true_states[:, 0]).mean() > 0.96
    assert torch.cosine_similarity(torch.cat(hidden), expected.last_hidden_state[0]).min() > 0.99
