"""`export`. Pictures need Qt, so the caller hands in what draws them."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..analysis.study import Study, study_of
from ..basics.disk import parts_of, write_atomically
from ..basics.errors import InputError
from ..basics.notation import Notation
from ..basics.progress import Progress, part
from ..export.backups import Explained
from ..export.formats import Export, Needs, Pages, all_exports
from ..export.subject import Artist, Subject
from ..files.opening import IsALesson
from ..mdp import Problem, build
from ..picture.colours import BLACK_AND_WHITE, PAPER, Theme
from ..picture.scene import Overlay, Scene
from ..policies.solution import Solution, policy_table, solve_problem
from ..reports import Report
from ..sampling import Episode, Episodes
from ..view.display import Display, blank
from ..view.settings import CrowdSettings, RolloutSettings
from ..view.view import MOST_LAYERS, View
from ..world import AnyWorld
from ..world.layer import BEGINNING
from . import terminal
from .backups import asks_for_a_backup, declare_backup, explained_by
from .layers import declare_layer, layer_of, layers_beside
from .options import (
    Command,
    declare_notation,
    declare_policy,
    declare_seed,
    declare_world,
    names,
    notation_of,
    opened,
    policy_of,
    refuse_to_overwrite,
)

OVERLAYS = ("values", "policy", "q", "rewards", "loss")
_DATA_ENDINGS = (".csv", ".npz", ".json", ".py")
_STANDARD_OUTPUT = "-"
_OPTION_HELP = {
    "animate": "what a .gif shows",
    "figure": "one state's backup, in place of the world",
    "sheet": "make a .pdf a page for students",
    "table": "what a .csv holds",
}


def export_command(find_artist: Callable[[], Artist]) -> Command:
    def run(options: Namespace, progress: Progress) -> Report:
        try:
            world = opened(options, tell=True).world
        except IsALesson:
            from .handouts import export_lesson  # slides are slow to load

            return export_lesson(options, find_artist, progress)
        if options.pages:
            raise InputError("--pages is for a lesson, and this is a world")
        output, is_piped = Path(options.output), options.output == _STANDARD_OUTPUT
        if is_piped and options.json:
            raise InputError("-o - prints the table, so it cannot go with --json")
        ending = ".csv" if is_piped else output.suffix.lower()
        export = _chosen_export(options, ending)
        refuse_to_overwrite(options)
        if options.blank and export.name in ("answer-key", "value-iteration"):
            raise InputError("--blank leaves out the values, which an answer key and value iteration are there to show")
        subject = _Options(world, options, export, find_artist, progress)
        subject.check_layers()
        data = export.make(subject, ending)
        if is_piped:
            terminal.pour(parts_of(data))
        else:
            write_atomically(output, data)
        if options.decimals is not None and ending in _DATA_ENDINGS:
            terminal.tell("A file of data keeps every digit. --decimals is for pictures and pages.")
        if is_piped:
            return Report(str, dict)  # nothing may follow the table
        layers = " beside ".join(layer.in_words(world) for layer in subject.view().layers)
        which = f", with {layers}" if layers and export.shows_a_layer else ""
        return Report(lambda: f"Wrote {output}{which}", lambda: {"file": str(output), "bytes": output.stat().st_size})

    return Command("write a picture, a table, arrays, a world file or a lesson's pages", _declare, run)


def _endings() -> str:
    *others, last = dict.fromkeys(ending for export in all_exports() for ending in export.endings)
    return f"{', '.join(others)} or {last}"


class _Noted(Action):
    """Stores an option's value, and notes that it was given, which its default alone could not tell."""

    def __call__(self, parser: ArgumentParser, options: Namespace, value: Any, name: str | None = None) -> None:
        setattr(options, self.dest, value)
        options.given = [*getattr(options, "given", ()), self.dest]


def _declare(parser: ArgumentParser) -> None:
    parser.register("action", None, _Noted)
    declare_world(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=f"{_endings()}; - prints a CSV")
    declare_policy(parser)
    declare_seed(parser)
    for option in dict.fromkeys(export.option for export in all_exports() if export.option):
        choices = [export.name for export in all_exports() if export.option == option]
        parser.add_argument(f"--{option}", choices=choices, help=_OPTION_HELP.get(option))
    parser.add_argument("--episodes", type=int, default=1, metavar="N", help="how many trajectories")
    pictures = parser.add_argument_group("pictures")
    pictures.add_argument(
        "--overlays",
        type=names,
        default=["values", "policy"],
        metavar="A,B",
        help=f"of {', '.join(OVERLAYS)} (default values,policy)",
    )
    pictures.add_argument(
        "--blank", action="store_true", help="the world alone, unsolved; a backup with ? for its answers"
    )
    pictures.add_argument("--black-and-white", action="store_true", help="for a printer with no colour")
    parser.add_argument_group("a lesson, in place of WORLD").add_argument(
        "--pages",
        choices=[pages.value for pages in Pages],
        help="each slide as it opens (the default), after its last step, or at each step",
    )
    declare_layer(parser, with_others=True)
    declare_backup(parser)
    declare_notation(parser)


def _chosen_export(options: Namespace, ending: str) -> Export:
    """By the file's ending, and among those of that ending by their option."""
    output = Path(options.output)
    fitting = [export for export in all_exports() if ending in export.endings]
    if not fitting:
        raise InputError(f"{output}: its ending must name a format: {_endings()}")
    named = [export for export in fitting if export.option and getattr(options, export.option) == export.name]
    if options.sheet and not any(export.option == "sheet" for export in named):
        raise InputError(f"{output}: a worksheet or answer key is a .pdf")
    if options.animate and options.output == _STANDARD_OUTPUT:
        raise InputError(f"{output}: an animation is a .gif")
    if options.figure or asks_for_a_backup(options):
        figures = [export for export in named or fitting if export.needs is Needs.BACKUP]
        if not figures or options.figure not in (None, figures[0].name):
            raise InputError(f"{output}: a backup diagram is a .png, .svg or .pdf, and an equation may also be .tex")
        return figures[0]
    return named[0] if named else fitting[0]


def _view_of(options: Namespace, world: AnyWorld) -> View:
    overlays = Overlay(0)
    for name in filter(None, options.overlays):
        if name not in OVERLAYS:
            raise InputError(f"--overlays: there is no {name}; choose from {', '.join(OVERLAYS)}")
        overlays |= Overlay[name.upper()]
    layers = (layer_of(options, world), *layers_beside(options, world))
    if len(layers) > MOST_LAYERS:
        raise InputError(f"--beside: up to {MOST_LAYERS} layers can stand side by side")
    return View(
        layers=layers,
        overlays=overlays,
        notation=notation_of(options),
        rollout=RolloutSettings(seed=options.seed),
        crowd=CrowdSettings(seed=options.seed),
    )


class _Options(Subject):
    """What the command's options stand for."""

    def __init__(
        self, world: AnyWorld, options: Namespace, export: Export, find_artist: Callable[[], Artist], progress: Progress
    ) -> None:
        self._options, self._export, self._find_artist = options, export, find_artist
        self._view = _view_of(options, world)
        self.world = world
        self._solving, self.progress = part(progress, 0, 0.5), part(progress, 0.5, 1)

    def check_layers(self) -> None:
        """An option that a format cannot follow is refused, or the file would be taken for what was asked."""
        layers, export = self._view.layers, self._export
        if len(layers) > 1 and (export.needs in (Needs.FIGURES_ON_SHOW, Needs.BACKUP) or export.option == "sheet"):
            raise InputError("--beside is for a picture of the world")
        if layers != (BEGINNING,):
            if not export.shows_a_layer:
                raise InputError("--holding and --steps-left are for values, policies, backups and pictures of them")
            for layer in layers:
                self._problem.check_occurs(layer)

    def notation(self) -> Notation:
        return self._view.notation

    def problem(self) -> Problem:
        return self._problem

    def study(self) -> Study:
        return self._study

    def solution(self) -> Solution:
        solution = solve_problem(self._problem, policy_of(self._options, self._problem), progress=self._solving)
        return replace(solution, layer=self._view.layer)

    def scene(self) -> Scene:
        # A map alone needs no solving. A table's graph is drawn from its MDP.
        is_bare_map = (
            self._options.blank and self._export.needs is Needs.STILL_SCENE and self.world.place_noun == "cell"
        )
        scene = Display(self.world, None if is_bare_map else self._study, self._view, theme=self._theme).scene
        return blank(scene) if self._options.blank else scene

    def episodes(self, most_steps: int | None = None) -> Sequence[Episode]:
        problem, seed = self._problem, self._view.rollout.seed
        if self._export.needs is Needs.EPISODE:  # nothing else is solved for those
            table = policy_table(problem, policy_of(self._options, problem), self._solving)
        else:
            table = self._study.figures.table
        return Episodes(problem.mdp, table, self._options.episodes, seed, most_steps)

    def explained(self) -> Explained:
        return explained_by(self._options, self._study, self._view, self._theme)

    def view(self) -> View:
        return self._view

    def artist(self) -> Artist:
        return self._find_artist()

    @property
    def _theme(self) -> Theme:
        return BLACK_AND_WHITE if self._options.black_and_white else PAPER

    @cached_property
    def _problem(self) -> Problem:
        return build(self.world, part(self._solving, 0, 0.1))

    @cached_property
    def _study(self) -> Study:
        return study_of(self._problem, policy_of(self._options, self._problem), self._solving)
