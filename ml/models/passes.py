"""Keeps the models' slow passes over a recording that is still growing.

The ordinary analysis runs again and again on the sound so far. Inside `keeping`, each run works
only on the windows that no earlier run has seen, so the last has little left to do.
"""

import hashlib
import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile  # noqa: TID251 (closed before it is renamed)
from typing import Any, TypeVar

import numpy as np

from ml.types import Span

Result = TypeVar("Result")

SUFFIX = ".pass"
# A new gain means hearing everything again. That can be afforded while the patient talks, so the
# gain is then held closely enough that the last run should never need another.
DRIFT_DB = 2.0
LAST_DRIFT_DB = 6.0


@dataclass(frozen=True, slots=True)
class _Store:
    folder: Path
    models: str
    drift_db: float
    used: set[Path] = field(default_factory=set)

    def path(self, *key: object) -> Path:
        digest = hashlib.sha256(repr((self.models, *key)).encode()).hexdigest()
        self.used.add(path := self.folder / f"{digest}{SUFFIX}")
        return path

    def save(self, path: Path, value: object) -> None:
        """Whole or not at all, since the process may be killed."""
        with NamedTemporaryFile(dir=self.folder, delete=False) as file:
            pickle.dump(value, file)
        Path(file.name).replace(path)


_store: ContextVar[_Store | None] = ContextVar("passes", default=None)


@contextmanager
def keeping(folder: Path, models: str, *, is_last: bool) -> Iterator[None]:
    """`folder` is private, and serves one recording. `models` differs whenever the models do."""
    store = _Store(folder, models, LAST_DRIFT_DB if is_last else DRIFT_DB)
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
    # Such as the windows at the end, which the next sound cuts differently.
    for path in set(folder.glob(f"*{SUFFIX}")) - store.used:
        path.unlink(missing_ok=True)


def steady_gain(gain: np.float32) -> np.float32:
    """The gain at which the earlier windows were heard, if it is near enough to this one."""
    store = _store.get()
    if store is None:
        return gain
    path = store.path("gain")
    earlier = _load(path)
    if earlier and abs(20 * math.log10(earlier / gain)) <= store.drift_db:
        return earlier
    store.save(path, gain)
    return gain


def over(
    windows: Sequence[Span], work: Callable[[Sequence[Span]], Iterable[Result]], *key: object
) -> Iterator[Result]:
    """`work`'s result for each window, in order. `key` holds all else that a result depends on."""
    store = _store.get()
    if store is None:
        yield from work(windows)
        return
    paths = {window: store.path(window, *key) for window in windows}
    new = [window for window in windows if not paths[window].exists()]
    for window, result in zip(new, work(new), strict=True):
        store.save(paths[window], result)
    for window in windows:
        kept = _load(paths[window])
        # Another worker on this machine may have tidied it away.
        yield from work([window]) if kept is None else [kept]


def once(work: Callable[[], Result], *key: object) -> Result:
    """One piece of work, which `key` names in full."""
    (result,) = over([Span(0, 0)], lambda new: [work() for _ in new], *key)
    return result


def _load(path: Path) -> Any:
    try:
        return pickle.loads(path.read_bytes())
    except FileNotFoundError:
        return None
