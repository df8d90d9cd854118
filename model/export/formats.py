"""Every export. A new line in `EXPORTS` is a new item in File > Export and a new output of the command line."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import partial

from ..basics.disk import Content
from ..files.gym_tables import gymnasium_lines
from ..files.json_out import world_to_json
from ..files.table_sheets import transitions_csv
from ..files.tables import SOLUTION_TABLES, mdp_npz
from ..files.trajectories import trajectories_csv
from .subject import Subject

PICTURE = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
PDF = {".pdf": PICTURE[".pdf"]}
LATEX = {".tex": "LaTeX"}
GIF = {".gif": "Animated GIF"}
CSV = {".csv": "CSV table"}
MOST_ANIMATED_STEPS = 100

Make = Callable[[Subject, str], Content]  # also gets the file's ending


class Pages(StrEnum):
    """Which pages a lesson is exported as."""

    FIRST = "first"  # each slide as it opens, which gives away no hidden answer
    LAST = "last"  # each slide after its last step
    STEPS = "steps"  # each slide as it opens, and after each step


class Needs(Enum):
    """What the window must have, or ask for, before it can export."""

    WORLD = auto()
    TABLE = auto()  # a world that is one
    SOLUTION = auto()
    FIGURES_ON_SHOW = auto()
    EPISODE = auto()
    STILL_SCENE = auto()
    MOVING_SCENE = auto()
    BACKUP = auto()


@dataclass(frozen=True)
class Export:
    name: str  # with `option`, its value
    menu_text: str  # "&" marks the letter that chooses it
    endings: Mapping[str, str]
    make: Make
    needs: Needs = Needs.SOLUTION
    option: str = ""  # the command's option that tells it from others of the same ending
    in_file_name: str | None = None  # what the window suggests after the world's name, if not `name`
    shortcut: str = ""
    tip: str = ""

    @property
    def shows_a_layer(self) -> bool:
        """Whether it is of the chosen layer, and not of the whole world or of episodes from their beginning."""
        is_of_figures = self.needs in (Needs.FIGURES_ON_SHOW, Needs.STILL_SCENE, Needs.BACKUP)
        return is_of_figures or self.name in ("value-iteration", "worksheet", "answer-key")


def _picture(subject: Subject, ending: str) -> bytes:
    return subject.artist().picture(subject.scene(), subject.playhead, ending)


def _rollout(subject: Subject, ending: str) -> bytes:
    # One step more than is drawn tells whether the episode goes on.
    episode = subject.episodes(MOST_ANIMATED_STEPS + 1)[0]
    return subject.artist().rollout_gif(subject.scene(), subject.study(), episode, subject.progress)


def _crowd(subject: Subject, ending: str) -> bytes:
    return subject.artist().crowd_gif(subject.scene(), subject.study(), subject.view(), subject.progress)


def _value_iteration(subject: Subject, ending: str) -> bytes:
    return subject.artist().value_iteration_gif(subject.scene(), subject.study(), subject.progress)


def _diagram(subject: Subject, ending: str) -> bytes:
    return subject.explained().diagram_file(subject.artist(), ending)


def _equation(subject: Subject, ending: str) -> bytes:
    return subject.explained().equation_file(subject.artist(), ending)


def _solution_table(name: str, menu_text: str) -> Export:
    def make(subject: Subject, ending: str) -> bytes:
        return SOLUTION_TABLES[name](subject.solution(), subject.notation())

    return Export(name, menu_text, CSV, make, Needs.FIGURES_ON_SHOW, "table")


def _trajectories(subject: Subject, ending: str) -> Content:
    return trajectories_csv(subject.problem(), subject.episodes(), subject.progress, subject.notation())


def _transitions(subject: Subject, ending: str) -> bytes:
    return transitions_csv(subject.world)


def _sheet(subject: Subject, ending: str, *, with_answers: bool) -> bytes:
    return subject.artist().worksheet(subject.study(), with_answers, subject.notation(), subject.view().layer)


def _arrays(subject: Subject, ending: str) -> bytes:
    return mdp_npz(subject.problem())


def _gymnasium_script(subject: Subject, ending: str) -> bytes:
    return gymnasium_lines(subject.world)


def _world_file(subject: Subject, ending: str) -> bytes:
    return world_to_json(subject.world)


# In the groups of the menu. Of those with one ending, the first is the command's default.
EXPORTS = [
    [
        Export(
            "picture",
            "&Picture…",
            PICTURE,
            _picture,
            Needs.STILL_SCENE,
            in_file_name="",
            shortcut="Ctrl+Shift+E",
            tip="PNG, SVG or PDF",
        ),
        Export("rollout", "Animation of the &Rollout…", GIF, _rollout, Needs.MOVING_SCENE, "animate"),
        Export("crowd", "Animation of the Cr&owd…", GIF, _crowd, Needs.MOVING_SCENE, "animate"),
        Export(
            "value-iteration", "Animation of Value &Iteration…", GIF, _value_iteration, Needs.MOVING_SCENE, "animate"
        ),
    ],
    [
        Export(
            "diagram", "Backup &Diagram…", PICTURE, _diagram, Needs.BACKUP, "figure", tip="Of the inspector's state"
        ),
        Export(
            "equation", "Bellman &Equation…", PICTURE | LATEX, _equation, Needs.BACKUP, "figure", tip="Also as LaTeX"
        ),
    ],
    [
        _solution_table("values", "Values as CSV…"),
        _solution_table("q", "Q as CSV…"),
        _solution_table("policy", "Policy as CSV…"),
        Export("trajectories", "Trajectory as CSV…", CSV, _trajectories, Needs.EPISODE, "table", "trajectory"),
        Export("transitions", "Transitions as CSV…", CSV, _transitions, Needs.TABLE, "table", tip="Of a table MDP"),
    ],
    [
        Export("worksheet", "&Worksheet…", PDF, partial(_sheet, with_answers=False), option="sheet"),
        Export("answer-key", "&Answer Key…", PDF, partial(_sheet, with_answers=True), option="sheet"),
    ],
    [
        Export("mdp", "&MDP as NumPy Arrays…", {".npz": "NumPy arrays"}, _arrays),
        Export(
            "env",
            "&Gymnasium Script…",
            {".py": "Python script"},
            _gymnasium_script,
            Needs.WORLD,
            tip="The few lines that load this world",
        ),
        Export("copy", "World as &JSON…", {".json": "World file"}, _world_file, Needs.WORLD),
    ],
]


def all_exports() -> list[Export]:
    return [export for group in EXPORTS for export in group]
