"""Mixes channels to one, so that a dead or miswired channel takes nothing from the speech."""

import numpy as np

# Channels that correlate this strongly, either way, carry the same sound.
_SAME_SOUND = 0.5


class Mixdown:
    """Sums a stream's channels block by block. Multiply the whole by `gain` at the end."""

    def __init__(self, channels: int) -> None:
        self._signs = np.ones(channels, np.float32)
        self._channel_energy = np.zeros(channels)
        self._mix_energy = 0.0

    def mix(self, block: np.ndarray) -> np.ndarray:
        """`block` has one column a channel."""
        if len(self._signs) == 1:
            return block[:, 0]
        centred = block - block.mean(axis=0, dtype=np.float64)
        products = centred.T @ centred
        energy = products.diagonal()
        lead = int(energy.argmax())
        related = np.abs(products[lead]) > _SAME_SOUND * np.sqrt(energy * energy[lead])
        self._signs[related] = self._signs[lead] * np.sign(products[lead, related])
        self._channel_energy += energy
        self._mix_energy += float(self._signs @ products @ self._signs)
        return block @ self._signs

    @property
    def gain(self) -> float:
        """Makes the mix as loud as the loudest channel."""
        if self._mix_energy <= 0:
            return 1 / len(self._signs)
        return min(1.0, float(np.sqrt(self._channel_energy.max() / self._mix_energy)))
