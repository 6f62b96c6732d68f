"""Chooses between the processor and a GPU, and shares the cores among pieces of work."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# Each lane holds about 250 MB of its own.
MOST_LANES = 4
# Whisper in full precision, and the windows in hand.
LEAST_GPU_BYTES = 2 * 2**30
# The best of PyTorch's engines for 8-bit integers on Linux, on Arm and on Windows.
INTEGER_ENGINES = ("x86", "qnnpack", "onednn")


def best_device() -> torch.device:
    """A GPU only if this build of PyTorch can run on it, and it has room."""
    try:
        if torch.cuda.is_available() and torch.cuda.mem_get_info()[0] >= LEAST_GPU_BYTES:
            return torch.ones(1, device="cuda").add(1).device
    except RuntimeError:
        pass
    return torch.device("cpu")


def integer_engine() -> str:
    supported = torch.backends.quantized.supported_engines
    return next(engine for engine in INTEGER_ENGINES if engine in supported)


def has_vnni() -> bool:
    """Whether the processor has AVX-512's products of 8-bit integers."""
    return bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def has_bfloat16() -> bool:
    """Whether the processor has AVX-512's products of 16-bit floats."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def reuse_freed_memory() -> None:
    """glibc hands large blocks back as they are freed, and each layer then pays to get them again.

    It keeps twice the largest block that it has seen freed, up to 32 MiB: see mallopt(3).
    """
    torch.empty(31 * 2**20, dtype=torch.uint8)


def lanes_on(device: torch.device) -> int:
    """How many pieces to work on at once. Cores do more on a piece each than all on one.

    Not so on a GPU, nor on Arm, whose integer routines share one pool of threads.
    """
    if device.type != "cpu" or integer_engine() == "qnnpack":
        return 1
    cores = torch.get_num_threads()
    return max(range(1, MOST_LANES + 1), key=lambda lanes: (cores // lanes * lanes, lanes))


def side_by_side(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], lanes: int
) -> Iterator[Result]:
    """The results, in order."""
    lanes = min(lanes, len(pieces))
    if lanes <= 1:
        yield from map(work, pieces)
        return
    cores = torch.get_num_threads()
    # A new thread takes this number as it starts.
    torch.set_num_threads(max(1, cores // lanes))
    pool = ThreadPoolExecutor(lanes)
    try:
        yield from pool.map(work, pieces)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
