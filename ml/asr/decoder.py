"""Whisper's decoder, with Hearken's adapter, over a batch of windows of any lengths."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ml.asr.adapter import Adapter
from ml.asr.int8 import Int8Linear
from ml.asr.vocabulary import Vocabulary
from ml.asr.whisper import LAYERS, FrozenLinear, Weights, attend, split_heads

KeysAndValues = tuple[Tensor, Tensor]


@dataclass
class Memory:
    """What the decoder attends to: the audio, and the tokens so far. One entry a layer."""

    audio: list[KeysAndValues]
    audio_mask: Tensor
    text: dict[int, KeysAndValues] = field(default_factory=dict)
    length: int = 0

    def keep_windows(self, rows: Tensor) -> None:
        self.audio = [(keys[rows], values[rows]) for keys, values in self.audio]
        self.audio_mask = self.audio_mask[rows]

    def keep_texts(self, rows: Tensor) -> None:
        """Each window must be left with the same number of texts, side by side."""
        self.text = {n: (keys[rows], values[rows]) for n, (keys, values) in self.text.items()}


class DecoderLayer:
    def __init__(self, weights: Weights, number: int, adapter: nn.Module, quantised: bool) -> None:
        name = f"decoder.layers.{number}"
        self.number, self.adapter = number, adapter
        self.text_norm = weights.norm(f"{name}.self_attn_layer_norm")
        self.audio_norm = weights.norm(f"{name}.encoder_attn_layer_norm")
        self.feed_norm = weights.norm(f"{name}.final_layer_norm")
        self.listen = weights.linear(f"{name}.encoder_attn.k_proj", f"{name}.encoder_attn.v_proj")
        parts = {
            "project": [f"self_attn.{part}_proj" for part in "qkv"],
            "merge": ["self_attn.out_proj"],
            "ask": ["encoder_attn.q_proj"],
            "answer": ["encoder_attn.out_proj"],
            "widen": ["fc1"],
            "narrow": ["fc2"],
        }
        self.linears = {
            role: weights.linear(*(f"{name}.{part}" for part in names), quantised=quantised)
            for role, names in parts.items()
        }

    def __call__(self, x: Tensor, memory: Memory, gate: Tensor) -> Tensor:
        def linear(role: str, inputs: Tensor) -> Tensor:
            return self.linears[role](inputs) + self.adapter.get_submodule(role)(inputs, gate)

        query, key, value = map(split_heads, linear("project", self.text_norm(x)).chunk(3, -1))
        if memory.length:
            keys, values = memory.text[self.number]
            key, value = torch.cat([keys, key], 2), torch.cat([values, value], 2)
        memory.text[self.number] = key, value
        x = x + linear("merge", attend(query, key, value, causal=not memory.length))
        # A window's beams ask together, so that its audio is read from memory once.
        asked = linear("ask", self.audio_norm(x)).view(len(memory.audio_mask), -1, x.shape[-1])
        answer = attend(split_heads(asked), *memory.audio[self.number], memory.audio_mask)
        x = x + linear("answer", answer.reshape(x.shape))
        return x + linear("narrow", F.gelu(linear("widen", self.feed_norm(x))))


class Decoder:
    def __init__(self, weights: Weights, adapter: Adapter, quantised: bool = True) -> None:
        self.vocabulary = Vocabulary(weights)
        embeddings = weights["decoder.embed_tokens.weight"]
        self.embeddings = embeddings.half()  # exact: Whisper was trained in half precision
        self.positions = weights["decoder.embed_positions.weight"]
        self.layers = [DecoderLayer(weights, n, adapter[n], quantised) for n in range(LAYERS)]
        self.final_norm = weights.norm("decoder.layer_norm")
        linear = Int8Linear if quantised else FrozenLinear
        self.token_scores = linear(embeddings[self.vocabulary.outputs])
        self.language_scores = FrozenLinear(embeddings[self.vocabulary.languages])

    @torch.no_grad()
    def listen(self, windows: Sequence[Tensor]) -> Memory:
        """Takes each window's states from the encoder."""
        lengths = [len(states) for states in windows]
        last_layer = torch.cat([states[:, -1] for states in windows]).float()
        audio = []
        for layer in self.layers:
            padded = pad_sequence(list(layer.listen(last_layer).split(lengths)), batch_first=True)
            keys, values = (split_heads(part).contiguous() for part in padded.chunk(2, -1))
            audio.append((keys, values))
        mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        return Memory(audio, mask[:, None, None])

    def __call__(self, tokens: Tensor, memory: Memory) -> Tensor:
        """Takes any number of tokens at first, and then one at a time."""
        places = torch.arange(memory.length, memory.length + tokens.shape[1])
        # The first place stays unadapted, because Whisper names the language there.
        gate = (places > 0).float()[:, None]
        x = self.embeddings[tokens].float() + self.positions[places]
        for layer in self.layers:
            x = layer(x, memory, gate)
        memory.length += tokens.shape[1]
        return self.final_norm(x)
