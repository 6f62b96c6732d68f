"""What passes between the worker and its model process."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ml.options import Options
from ml.types import Progress

if TYPE_CHECKING:
    from ml.pipeline import Analyser

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")


class Request(Protocol[Result_co]):
    """Work for the model process. It travels by pickle, so its module must not need Django."""

    @property
    def options(self) -> Options: ...

    def answer(self, analyser: "Analyser", progress: Progress) -> Result_co:
        """Raises InputError for a cause that the user should read."""


class Run(Protocol):
    """Has the model process answer a request. What it raises ends the attempt: do not catch it."""

    def __call__(self, request: Request[Result]) -> Result: ...


@dataclass(frozen=True, slots=True)
class Prepare:
    options: Options

    def answer(self, analyser: "Analyser", progress: Progress) -> None:
        analyser.prepare(progress)


@dataclass(frozen=True, slots=True)
class Pause:
    """Rest at the next report of progress, or go on."""

    is_on: bool


@dataclass(frozen=True, slots=True)
class Step:
    stage: str = ""
    share_done: float = 0
    seconds_left: float | None = None


@dataclass(frozen=True, slots=True)
class Done:
    result: Any = None


@dataclass(frozen=True, slots=True)
class Refused:
    """The cause is known, is fit for a user to read, and would stop another try too."""

    cause: str


@dataclass(frozen=True, slots=True)
class Crashed:
    """An error or a death, which another try may not meet."""

    # For the user.
    cause: str
    # For the log, so with no patient data.
    detail: str


Outcome = Done | Refused | Crashed
