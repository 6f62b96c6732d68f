"""Whisper's decoder, with Hearken's adapter, over a batch of windows of any lengths."""

from collections.abc import Sequence
from typing import cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ml.asr.adapter import ADAPTED, Adapter, LowRank
from ml.asr.attention import AudioAttention
from ml.asr.memory import Memory
from ml.asr.vocabulary import Vocabulary
from ml.asr.whisper import (
    FrozenLinear,
    Weights,
    attend,
    join_heads,
    linear_layer,
    split_heads,
)


class DecoderLayer:
    def __init__(self, weights: Weights, number: int, adapter: nn.Module, quantised: bool) -> None:
        name = f"decoder.layers.{number}"
        self.number, self.quantised = number, quantised
        self.low_ranks = {
            role: cast(LowRank, adapter.get_submodule(adapted.stored_as))
            for role, adapted in ADAPTED.items()
        }
        self.text_norm = weights.norm(f"{name}.self_attn_layer_norm")
        self.audio_norm = weights.norm(f"{name}.encoder_attn_layer_norm")
        self.feed_norm = weights.norm(f"{name}.final_layer_norm")
        self.key_value = weights.linear(
            f"{name}.encoder_attn.k_proj", f"{name}.encoder_attn.v_proj"
        )
        self.linears = {
            role: weights.linear(
                *(f"{name}.{layer}" for layer in adapted.whisper_layers),
                quantised=quantised,
                few_rows=True,
                change=self.low_ranks[role].factors() if quantised else None,
            )
            for role, adapted in ADAPTED.items()
        }

    def attention_to(self, states: Tensor) -> AudioAttention:
        keys, values = map(split_heads, self.key_value(states[None]).chunk(2, -1))
        return AudioAttention(keys, values, exact=not self.quantised)

    def __call__(self, x: Tensor, memory: Memory, gate: Tensor | None) -> Tensor:
        """`gate` is how much of the adapter to add at each place, beyond what the weights hold."""

        def linear(role: str, inputs: Tensor) -> Tensor:
            outputs = self.linears[role](inputs)
            return outputs if gate is None else outputs + self.low_ranks[role](inputs, gate)

        projected = linear("query_key_value", self.text_norm(x))
        query, key, value = map(split_heads, projected.chunk(3, -1))
        text = memory.write(self.number, key, value)
        x = x + linear(
            "self_attention", attend(query, *text, memory.seen, causal=memory.seen is None)
        )
        # A window's beams attend together, so that its audio is read from memory once.
        queries = split_heads(linear("query", self.audio_norm(x))).split(1)
        pairs = zip(queries, memory.audio, strict=True)
        heard = torch.cat([audio[self.number](query) for query, audio in pairs])
        x = x + linear("cross_attention", join_heads(heard))
        return x + linear("feed_forward_out", F.gelu(linear("feed_forward_in", self.feed_norm(x))))


class Decoder:
    """Takes tensors from anywhere, and gives them on the weights' device.

    A quantised decoder takes the adapter into its weights, and so cannot train it.
    """

    def __init__(self, weights: Weights, adapter: Adapter, quantised: bool = True) -> None:
        self.device, self.quantised = weights.device, quantised
        self.vocabulary = Vocabulary(weights)
        adapter.to(self.device)
        # Exact: Whisper was trained in half precision.
        self.embeddings = weights.read("decoder.embed_tokens.weight", torch.half)
        self.positions = weights.read("decoder.embed_positions.weight")
        self.layers = weights.layers(lambda n: DecoderLayer(weights, n, adapter[n], quantised))
        self.final_norm = weights.norm("decoder.layer_norm")
        outputs = self.embeddings[self.vocabulary.outputs].float()
        self.token_scores = linear_layer(outputs, None, quantised, few_rows=True)
        self.language_scores = FrozenLinear(self.embeddings[self.vocabulary.languages].float())

    @torch.no_grad()
    def cross_attention_memory(self, windows: Sequence[Tensor]) -> Memory:
        """Takes each window's states from the encoder."""
        last_layers = (states[:, -1].to(self.device, torch.float) for states in windows)
        return Memory([[each.attention_to(x) for each in self.layers] for x in last_layers])

    def __call__(self, tokens: Tensor, memory: Memory) -> Tensor:
        """Takes a text for each window, from its start."""
        return self._run(tokens, torch.arange(tokens.shape[1], device=self.device), memory)

    def step(self, tokens: Tensor, sources: Tensor, memory: Memory) -> Tensor:
        """Takes, by window and beam, one more token and the beam that it continues."""
        memory.branch(sources.to(self.device))
        return self._run(tokens, torch.tensor([memory.length], device=self.device), memory)

    def _run(self, tokens: Tensor, places: Tensor, memory: Memory) -> Tensor:
        # The first place stays unadapted, because Whisper names the language there.
        gate = (places > 0).float()[:, None] - float(self.quantised)
        needed = None if self.quantised and memory.length else gate
        x = self.embeddings[tokens.to(self.device)].float() + self.positions[places]
        for layer in self.layers:
            x = layer(x, memory, needed)
        memory.length += len(places)
        return self.final_norm(x)
