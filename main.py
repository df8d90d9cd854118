"""Gridworld Lab: a gridworld editor for teaching Markov decision processes."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridworld_lab.model.commands.options import Command
    from gridworld_lab.model.export.subject import Artist

if __name__ == "__main__":
    # Run this checkout, whether or not it or another version is installed.
    sys.modules["gridworld_lab"] = ModuleType("gridworld_lab")
    sys.modules["gridworld_lab"].__path__ = [str(Path(__file__).resolve().parent)]

BAD_INPUT, INTERRUPTED = 2, 130
COMMANDS = {  # each with its module in model/commands
    "list": "solving",
    "solve": "solving",
    "rollout": "solving",
    "sweep": "sweeping",
    "learn": "learning",
    "tune": "learning",
    "export": "exporting",
    "check": "checking",
    "assign": "assigning",
    "grade": "grading",
}


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:  # the process is ours
        _start_quickly()
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except ModuleNotFoundError as error:
        install = f'"{sys.executable}" -m pip install "{Path(__file__).resolve().parent}"'
        print(f"Gridworld Lab needs {error.name}. Run `make run`, or install it all:\n  {install}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("gridworld-lab: there is not enough memory for this", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def editor() -> int:
    """The launcher with no console. What is wrong with a file is said in the window, since nothing else is seen."""
    _start_quickly()
    from gridworld_lab.gui.system import check_display
    from gridworld_lab.model.basics.errors import LabError
    from gridworld_lab.model.commands import terminal
    from gridworld_lab.model.files.gallery import FIRST_WORLD
    from gridworld_lab.model.files.opening import open_world

    terminal.prepare_streams()
    try:
        check_display()
    except LabError as error:
        terminal.tell(f"gridworld-lab: {error}")
        return BAD_INPUT
    from gridworld_lab.gui.app import run

    return run(open_world(FIRST_WORLD), then_open=Path(sys.argv[1]) if sys.argv[1:] else None)


def _start_quickly() -> None:
    """Before any library is loaded."""
    # Loading makes a few hundred thousand objects that never become garbage, so none is looked for among them.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads spin for 2 to this power of cycles before they sleep. Its own 28 is a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")


def _run(arguments: list[str]) -> int:
    from gridworld_lab.model.basics.errors import LabError
    from gridworld_lab.model.commands import terminal

    terminal.prepare_streams()
    try:
        if not arguments or arguments[0] not in COMMANDS:
            return _edit(arguments)
        command = _command(arguments[0])
        parser = terminal.Parser(f"gridworld-lab {arguments[0]}", description=command.summary)
        command.declare(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        options = parser.parse_args(terminal.joined_negatives(arguments[1:]))
        with terminal.progress_bar() as progress:
            report = command.run(options, progress)
        terminal.say(report.json() if options.json else report.text())
        if report.interrupted:
            return INTERRUPTED
        return 0 if report.passed else 1
    except LabError as error:
        terminal.tell(f"gridworld-lab: {error}")
        return BAD_INPUT


def _command(name: str) -> "Command":
    """Only its own module is loaded, so that each command starts quickly."""
    module = importlib.import_module(f"gridworld_lab.model.commands.{COMMANDS[name]}")
    drawing = getattr(module, f"{name}_command", None)  # one that draws is handed the way to an artist
    command: Command = drawing(_find_artist) if drawing else getattr(module, name.upper())
    return command


def _find_artist() -> "Artist":
    from gridworld_lab.gui.system import check_libraries

    check_libraries(x11=False)
    from gridworld_lab.gui.export.artist import QtArtist

    return QtArtist()


def _edit(arguments: list[str]) -> int:
    from gridworld_lab.model.basics.version import VERSION
    from gridworld_lab.model.commands import terminal
    from gridworld_lab.model.commands.options import declare_world, opened
    from gridworld_lab.model.files.gallery import FIRST_WORLD
    from gridworld_lab.model.files.opening import IsALesson, Opened
    from gridworld_lab.model.lesson.opening import OpenedLesson, open_any

    class Parser(terminal.Parser):
        def format_help(self) -> str:
            """Only now are the commands loaded, which the window does without."""
            lines = [f"  {name:9}{_command(name).summary}" for name in COMMANDS]
            self.epilog = "\n".join(["commands (each has --help):", *lines])
            return super().format_help()

    parser = Parser(
        "gridworld-lab",
        usage="%(prog)s [WORLD] [--gamma G] [--watch FILE]\n       %(prog)s LESSON\n       %(prog)s COMMAND …",
        description=f"{__doc__}\nWith no command, it opens the editor.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    declare_world(parser, optional=True)
    parser.add_argument("--watch", type=Path, metavar="FILE", help="show your values, Q or policy as the file changes")
    parser.add_argument("--version", action="version", version=f"Gridworld Lab {VERSION}")
    options, extra = parser.parse_known_args(arguments)
    if extra and options.world and not extra[0].startswith("-"):
        parser.error(f"{options.world} is not a command; choose from {', '.join(COMMANDS)}")
    parser.parse_args(arguments)
    options.world = options.world or FIRST_WORLD
    try:
        work: Opened | OpenedLesson = opened(options)
    except IsALesson:
        if options.gamma is not None:
            parser.error("--gamma is for a world; the slides of a lesson have their own")
        work = open_any(options.world)

    from gridworld_lab.gui.system import check_display

    check_display()
    from gridworld_lab.gui.app import run

    return run(work, changed=options.gamma is not None, watch=options.watch)


if __name__ == "__main__":
    sys.exit(main())
