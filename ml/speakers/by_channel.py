"""Voices where people have a channel each. A parent and a child may still share one."""

from collections import Counter
from collections.abc import Sequence

# Less of a channel in another voice is taken for a slip in telling the voices apart.
LEAST_SHARE, FEWEST_WORDS = 0.1, 8


def voices_by_channel(channels: Sequence[int], by_sound: Sequence[int]) -> list[int]:
    """From each word's channel and its voice by sound. Numbered from 0 by how much each says."""
    said, in_channel = Counter(zip(channels, by_sound, strict=True)), Counter(channels)
    main = {channel: voice for (channel, voice), _ in reversed(said.most_common())}
    people = [
        (channel, voice)
        if said[channel, voice] >= max(FEWEST_WORDS, LEAST_SHARE * in_channel[channel])
        else (channel, main[channel])
        for channel, voice in zip(channels, by_sound, strict=True)
    ]
    numbers = {person: number for number, (person, _) in enumerate(Counter(people).most_common())}
    return [numbers[person] for person in people]
