"""What an export is made from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Protocol

from ..analysis.study import Study
from ..basics.notation import Notation
from ..basics.progress import Progress
from ..mdp import Problem
from ..picture.plane import Rect
from ..picture.scene import Playhead, Scene
from ..picture.shapes import Shape
from ..policies.solution import Solution
from ..sampling import Episode
from ..view.view import View
from ..world import AnyWorld
from ..world.layer import Layer
from .backups import Explained, Printer


class Artist(Printer, Protocol):
    """Turns scenes into files. That takes Qt, so `gui` provides it."""

    def picture(self, scene: Scene, playhead: Playhead | None, ending: str) -> bytes: ...

    def pages(self, pages: Iterable[Iterable[Shape]], page: Rect, ending: str, title: str) -> bytes:
        """Only a PDF can have more than one."""

    def rollout_gif(self, scene: Scene, study: Study, episode: Episode, progress: Progress) -> bytes: ...

    def crowd_gif(self, scene: Scene, study: Study, view: View, progress: Progress) -> bytes: ...

    def value_iteration_gif(self, scene: Scene, study: Study, progress: Progress) -> bytes: ...

    def worksheet(self, study: Study, with_answers: bool, notation: Notation, layer: Layer) -> bytes: ...


class Subject(ABC):
    """The window has all of this at hand. The command line works out only what a format asks for."""

    world: AnyWorld
    progress: Progress
    playhead: Playhead | None = None  # the agent, if a picture is to show it

    @abstractmethod
    def notation(self) -> Notation: ...

    @abstractmethod
    def problem(self) -> Problem: ...

    @abstractmethod
    def study(self) -> Study: ...

    @abstractmethod
    def solution(self) -> Solution:
        """The figures on show."""

    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def episodes(self, most_steps: int | None = None) -> Sequence[Episode]:
        """The first is the one on show."""

    @abstractmethod
    def explained(self) -> Explained:
        """One state's backup."""

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def artist(self) -> Artist: ...
