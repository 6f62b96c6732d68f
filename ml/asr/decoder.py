"""Whisper's decoder, with Hearken's adapter, over a batch of windows of any lengths."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ml.asr.adapter import ADAPTED, Adapter
from ml.asr.memory import KeysAndValues, Memory
from ml.asr.vocabulary import Vocabulary
from ml.asr.whisper import LAYERS, FrozenLinear, Weights, attend, linear_layer, split_heads


class DecoderLayer:
    def __init__(self, weights: Weights, number: int, adapter: nn.Module, quantised: bool) -> None:
        name = f"decoder.layers.{number}"
        self.number, self.adapter = number, adapter
        self.text_norm = weights.norm(f"{name}.self_attn_layer_norm")
        self.audio_norm = weights.norm(f"{name}.encoder_attn_layer_norm")
        self.feed_norm = weights.norm(f"{name}.final_layer_norm")
        self.key_value = weights.linear(
            f"{name}.encoder_attn.k_proj", f"{name}.encoder_attn.v_proj"
        )
        self.linears = {
            role: weights.linear(
                *(f"{name}.{layer}" for layer in adapted.whisper_layers), quantised=quantised
            )
            for role, adapted in ADAPTED.items()
        }

    def keys_and_values(self, states: Tensor) -> KeysAndValues:
        keys, values = self.key_value(states[None]).chunk(2, -1)
        return split_heads(keys).contiguous(), split_heads(values).contiguous()

    def __call__(self, x: Tensor, memory: Memory, gate: Tensor) -> Tensor:
        def linear(role: str, inputs: Tensor) -> Tensor:
            low_rank = self.adapter.get_submodule(ADAPTED[role].stored_as)
            return self.linears[role](inputs) + low_rank(inputs, gate)

        projected = linear("query_key_value", self.text_norm(x))
        query, key, value = map(split_heads, projected.chunk(3, -1))
        text = memory.write(self.number, key, value)
        x = x + linear(
            "self_attention", attend(query, *text, memory.seen, causal=memory.seen is None)
        )
        # A window's beams attend together, so that its audio is read from memory once.
        queries = split_heads(linear("query", self.audio_norm(x))).split(1)
        pairs = zip(queries, memory.audio, strict=True)
        x = x + linear(
            "cross_attention", torch.cat([attend(q, *audio[self.number]) for q, audio in pairs])
        )
        return x + linear("feed_forward_out", F.gelu(linear("feed_forward_in", self.feed_norm(x))))


class Decoder:
    """Takes tensors from anywhere, and gives them on the weights' device."""

    def __init__(self, weights: Weights, adapter: Adapter, quantised: bool = True) -> None:
        self.device = weights.device
        self.vocabulary = Vocabulary(weights)
        adapter.to(self.device)
        # Exact: Whisper was trained in half precision.
        self.embeddings = weights.read("decoder.embed_tokens.weight", torch.half)
        self.positions = weights.read("decoder.embed_positions.weight")
        self.layers = [DecoderLayer(weights, n, adapter[n], quantised) for n in range(LAYERS)]
        self.final_norm = weights.norm("decoder.layer_norm")
        outputs = self.embeddings[self.vocabulary.outputs].float()
        self.token_scores = linear_layer(outputs, None, quantised)
        self.language_scores = FrozenLinear(self.embeddings[self.vocabulary.languages].float())

    @torch.no_grad()
    def cross_attention_memory(self, windows: Sequence[Tensor]) -> Memory:
        """Takes each window's states from the encoder."""
        last_layers = (states[:, -1].to(self.device, torch.float) for states in windows)
        return Memory([[each.keys_and_values(x) for each in self.layers] for x in last_layers])

    def __call__(self, tokens: Tensor, memory: Memory) -> Tensor:
        """Takes a text for each window, from its start."""
        return self._run(tokens, torch.arange(tokens.shape[1], device=self.device), memory)

    def step(self, tokens: Tensor, sources: Tensor, memory: Memory) -> Tensor:
        """Takes, by window and beam, one more token and the beam that it continues."""
        memory.branch(sources.to(self.device))
        return self._run(tokens, torch.tensor([memory.length], device=self.device), memory)

    def _run(self, tokens: Tensor, places: Tensor, memory: Memory) -> Tensor:
        # The first place stays unadapted, because Whisper names the language there.
        gate = (places > 0).float()[:, None]
        x = self.embeddings[tokens.to(self.device)].float() + self.positions[places]
        for layer in self.layers:
            x = layer(x, memory, gate)
        memory.length += len(places)
        return self.final_norm(x)
