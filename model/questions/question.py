"""What every kind of question can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import ConfigDict, Field

from ..basics.notation import Notation
from ..basics.progress import Progress
from ..mdp import Problem
from ..world.policies import StateKey
from .forms import Answer, Form
from .places import Moving

MOST_POINTS = 1000


class Verdict(NamedTuple):
    share: float  # of the points, from 0 to 1. It is 1 only if the answer is right.
    remark: str = ""  # for the student
    mistake: str = ""  # a few words that are the same for all who made it, such as "no discount"
    wrong: frozenset[StateKey] = frozenset()  # the places to light
    advice: str = ""  # the remark without its count, for an answer that is still being written


class Pointers(NamedTuple):
    """What the picture of the world points out for a question."""

    places: tuple[StateKey, ...] = ()
    moves: tuple[tuple[StateKey, str], ...] = ()  # each a place and an action
    trails: tuple[tuple[StateKey, ...], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    """A dataclass whose fields are its JSON keys. `problem` is always that of the student's own world."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", allow_inf_nan=False)

    ask: ClassVar[str]
    title: ClassVar[str]  # as the teacher chooses it

    points: Annotated[float, Field(ge=0, le=MOST_POINTS)] = 1

    @abstractmethod
    def check(self, problem: Problem) -> None:
        """Raise an `InputError` if it cannot be asked of this world. It solves nothing."""

    @abstractmethod
    def wording(self, problem: Problem, notation: Notation) -> str:
        """The whole task, with all that is needed to answer it but the world's rules. It solves nothing."""

    @abstractmethod
    def form(self, problem: Problem, notation: Notation) -> Form:
        """It solves nothing."""

    @abstractmethod
    def key(self, problem: Problem, progress: Progress) -> Answer:
        """A right answer, or `None` if none was found."""

    @abstractmethod
    def mark(self, problem: Problem, answer: Answer, notation: Notation, progress: Progress) -> Verdict:
        """Whatever the answer is, even `None` or nonsense, this does not raise."""

    def about(self, problem: Problem) -> Problem:
        """The problem as seen from the layer that it asks about."""
        return problem

    def warning(self, problem: Problem, progress: Progress) -> str:
        """For the teacher: why it makes a poor question of this world, if it does."""
        return ""

    def pointers(self, problem: Problem) -> Pointers:
        return Pointers()

    def moved(self, moving: Moving) -> Self:
        """The same question of the resized or turned map."""
        return self
