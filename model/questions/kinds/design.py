"""Change the world so that the optimal agent does as asked. Any answer that works is right."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field

from ...analysis.sweep import title_in_a_sentence, title_of, value_of, varied
from ...basics.errors import InputError, LabError, located
from ...basics.notation import PLAIN, Notation
from ...basics.numbers import counted, percent, quoted, short
from ...basics.progress import Progress
from ...mdp import Problem, build
from ...world import AnyWorld, Kind, Position, World
from ...world.cells import ITEMS
from ...world.geometry import positions
from ...world.kinds import TERMINAL, UNOCCUPIED
from ...world.policies import StateKey
from ...world.sweepable import HORIZON
from ..designing.aims import EVENTS, TAGS, Aim, Event, OptimalAgents, Verb
from ..designing.designs import PAINTS, Design, paintable
from ..designing.search import Search
from ..forms import Answer, Choices
from ..labels import range_in_words
from ..phrases import listed
from ..places import Moving, check_place, state_at
from ..question import Pointers, Question, Verdict

MOST_PAINTED = 100
_NARROWEST_RANGE = 1e-6
_ROUNDING = 1e-12  # a chance that is just what was asked must not fail by its last digit
_ENDING_WORDS = {"goal": "at a goal", "hole": "in a hole", "exit": "by an exit"}
_HAZARD_WORDS = {"cliff": "falls from the cliff", "water": "lands on water", "hole": "falls into a hole"}
_FAILURES = {"ends": "does not end there", "avoids": "does not keep clear", "never-finishes": "finishes"}
_KIND_WORDS = {"cliff": "the cliff", "water": "water", "hole": "a hole"}
_ASKED_ABOUT = "the question is about it"
_MIRRORED = {"slip.left": "slip.right", "slip.right": "slip.left"}


@dataclass(frozen=True, kw_only=True)
class DesignQuestion(Question):
    ask: ClassVar = "design"
    title: ClassVar = "Design a world"

    aim: Verb
    at: tuple[StateKey, ...] = ()  # the places to end at, or to avoid
    kinds: tuple[Event, ...] = ()  # the same, by their kind
    chance: Annotated[float, Field(gt=0, le=1)] = 0.9  # the least with which the aim must be met
    set: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # each parameter's range
    paint: tuple[str, ...] = ()
    budget: Annotated[int, Field(ge=1, le=MOST_PAINTED)] = 1

    def check(self, problem: Problem) -> None:
        self._check_choices(problem.world)
        if not problem.mdp.start.any():
            raise InputError("the world has nowhere to start")
        if self.aim == "never-finishes" and (self.at or self.kinds):
            raise InputError("an agent that never finishes has no places or kinds to aim at")
        if self.aim != "never-finishes" and not (self.at or self.kinds):
            raise InputError("choose where the agent should end" if self.aim == "ends" else "choose what to avoid")
        for kind in self.kinds:
            if kind not in EVENTS[self.aim]:
                raise InputError(f"kinds has {quoted(kind)}; choose from {', '.join(EVENTS[self.aim])}")
            if kind not in self.paint and not has_event(problem, kind):
                raise InputError(f"the world has no {kind}")
        for at in self.at:
            self._check_place(problem, at)

    def wording(self, problem: Problem, notation: Notation) -> str:
        tasks = [f"choose {_choice_in_words(name, *ends)}" for name, ends in self.set.items()]
        if self.paint:
            tasks.append(f"paint at most {counted(self.budget, 'cell')} as {listed(self.paint, 'or')}")
        task, odds = listed(tasks), ""
        if self._is_left_to_chance(problem):
            odds = ", for certain" if self.chance == 1 else f", with a chance of at least {self._least}"
        sentences = [f"{task[:1].upper()}{task[1:]}, so that the optimal agent {self._aim_in_words(problem)}{odds}."]
        if slip := next((name for name in self.set if name.startswith("slip.")), ""):
            sentences.append(_rest_of_slip(problem.world, slip))
        if self.paint:
            sentences.append(f"Do not paint over {listed(self._protected_in_words(paintable(problem.world)), 'or')}.")
        return " ".join([*sentences, "Where actions tie, this must hold whichever of them it takes."])

    def form(self, problem: Problem, notation: Notation) -> Choices:
        if self.paint:
            return Choices(self.set, self.paint, self.budget, self._protected(paintable(problem.world)))
        return Choices(self.set)

    def key(self, problem: Problem, progress: Progress) -> Answer:
        found = Search(problem, self._aim, self._is_enough, self.form(problem, PLAIN), progress).run()
        return found.answer if found else None

    def warning(self, problem: Problem, progress: Progress) -> str:
        is_met = self._is_enough(OptimalAgents(problem, self._aim, progress).least_chance())
        return "The world meets the aim as it is, so there is nothing to find." if is_met else ""

    def mark(self, problem: Problem, answer: Answer, notation: Notation, progress: Progress) -> Verdict:
        try:
            design = self._allowed_design(problem.world, answer)
        except InputError as error:
            return Verdict(0, str(error), "against the rules")
        if not design.answer:
            return Verdict(0, "Nothing has been changed yet.", "no answer")
        try:
            agents = OptimalAgents(build(design.applied_to(problem.world), progress), self._aim, progress)
            if not agents.problem.mdp.start.any():
                raise InputError("it has nowhere to start")
            return self._verdict_on(agents, self._aim_in_words(problem))
        except LabError as error:
            return Verdict(0, f"This makes a world that cannot be solved: {error}.", "no valid world")

    def pointers(self, problem: Problem) -> Pointers:
        return Pointers(places=self.at)

    def moved(self, moving: Moving) -> Self:
        names = _MIRRORED if moving.turn and moving.turn.is_a_reflection else {}
        at = tuple(map(moving.place, self.at))
        ranges = moving.by_parameter(self.set)
        return replace(self, at=at, set={names.get(name, name): ends for name, ends in ranges.items()})

    @property
    def _aim(self) -> Aim:
        return Aim(self.aim, self.at, self.kinds)

    @property
    def _least(self) -> str:
        return f"{short(100 * self.chance, 10)}%"

    def _is_enough(self, chance: float) -> bool:
        return chance > 0 and chance >= self.chance - _ROUNDING

    def _is_left_to_chance(self, problem: Problem) -> bool:
        may_slip = any(name.startswith("slip.") for name in self.set)
        return may_slip or len(problem.mdp.starts) > 1 or bool((problem.mdp.chance < 1).any())

    def _aim_in_words(self, problem: Problem) -> str:
        world = problem.world
        places = [quoted(at) if isinstance(at, str) else paintable(world).label(at) for at in self.at]
        if self.aim == "ends":
            ways = [*(f"at {place}" for place in places), *map(_ENDING_WORDS.__getitem__, self.kinds)]
            return f"ends {listed(ways, 'or')}{' within the horizon' if world.horizon else ''}"
        if self.aim == "avoids":
            entering = [f"enters {listed(places, 'or')}"] if places else []
            return "never " + listed([*entering, *map(_HAZARD_WORDS.__getitem__, self.kinds)], "or")
        return "runs out of steps before it finishes" if world.horizon else "never finishes"

    def _verdict_on(self, agents: OptimalAgents, aim: str) -> Verdict:
        if self._is_enough(least := agents.least_chance()):
            odds = f", with a chance of {percent(least)}" if least < 1 - _ROUNDING else ""
            return Verdict(1, f"It works: the optimal agent {aim}{odds}.")
        if self._is_enough(highest := agents.highest_chance()):
            return Verdict(0, "Here actions tie, and only some of the optimal agents do as asked. All must.", "a tie")
        if least < _ROUNDING:
            return Verdict(0, f"Not yet: in this world the optimal agent {_FAILURES[self.aim]}.", "aim not met")
        digits = 12 if self.chance - least < 1e-4 else 4  # or it would read as just what is needed
        chance = f"{'as low as ' if highest - least > _ROUNDING else ''}{short(100 * least, digits)}%"
        return Verdict(
            0, f"The chance that the optimal agent {aim} is {chance}, and {self._least} is needed.", "chance too low"
        )

    def _allowed_design(self, world: AnyWorld, answer: Answer) -> Design:
        """Without paint that changes nothing."""
        settings, paint = Design.read(answer)
        if strangers := settings.keys() - self.set.keys():
            raise InputError(f"{quoted(min(map(str, strangers)))} is not yours to change here.")
        if paint and not self.paint:
            raise InputError("No cell may be painted here.")
        paint = {
            at: kind for at, kind in paint.items() if not world.contains(at) or paintable(world).kind(at).noun != kind
        }
        for name, (low, high) in self.set.items():
            if (settings or paint) and not low <= (value := settings.get(name, value_of(world, name))) <= high:
                raise InputError(f"Choose {_choice_in_words(name, low, high)}. It is {short(value, 12)} here.")
        if paint:
            self._check_paint(paintable(world), paint)
        return Design(settings, paint)

    def _check_paint(self, world: World, paint: Mapping[Position, str]) -> None:
        if len(paint) > self.budget:
            raise InputError(f"{len(paint):,} cells are painted, and at most {self.budget} may be.")
        protected = self._protected(world)
        for at, kind in paint.items():
            if kind not in self.paint:
                raise InputError(f"Cells may be painted as {listed(self.paint, 'or')}, but not as {kind}.")
            if not world.contains(at):
                raise InputError(f"There is no cell {quoted(list(at))} to paint.")
            if at in protected:
                raise InputError(f"{world.label(at)} cannot be painted: {protected[at]}.")

    def _protected(self, world: World) -> dict[StateKey, str]:
        """The cells that may not be painted, each with the reason."""
        causes: dict[StateKey, str] = dict.fromkeys((*world.boxes, *world.targets), "it has a box or a target")
        for at, cell in world.cells.items():
            if cell.teleport:
                causes |= dict.fromkeys((at, cell.teleport.to), "it is an end of a teleport")
            if cell.item:
                causes[at] = f"it has a {cell.item}"
            if cell.exit is not None:
                causes[at] = "it has an exit"
        kinds = {PAINTS[name]: _ASKED_ABOUT for name in self.kinds if name in PAINTS}
        for kind, cause in (kinds | {Kind.START: "it is a start", Kind.GOAL: "it is a goal"}).items():
            causes |= dict.fromkeys(positions(np.argwhere(world.grid == kind.value)), cause)
        return dict.fromkeys(self.at, _ASKED_ABOUT) | causes

    def _protected_in_words(self, world: World) -> list[str]:
        on_the_map = {
            "an exit": world.cells.uses("exit"),
            "either end of a teleport": world.cells.uses("teleport"),
            **{f"a {item}": world.cells.uses(item) for item in ITEMS},
            "a box or its target": bool(world.boxes or world.targets),
            "a cell that is named here": any(self._protected(world)[at] == _ASKED_ABOUT for at in self.at),
        }
        kinds = [_KIND_WORDS[kind] for kind in self.kinds if kind in _KIND_WORDS]
        return ["a start", "a goal", *kinds, *(words for words, is_there in on_the_map.items() if is_there)]

    def _check_choices(self, world: AnyWorld) -> None:
        if not self.set and not self.paint:
            raise InputError("give the student a parameter to set, or something to paint")
        for name, (low, high) in self.set.items():
            varied(world, name, low)
            varied(world, name, high)
            if not high - low >= _NARROWEST_RANGE:
                with located(title_of(name)):
                    raise InputError(f"the range from {short(low, 8)} to {short(high, 8)} is empty")
        if sum(name.startswith("slip.") for name in self.set) > 1:
            raise InputError("only one chance of the slip can be set, since the others make room for it")
        if self.paint:
            paintable(world)
        if strangers := [kind for kind in self.paint if kind not in PAINTS]:
            raise InputError(f"paint has {quoted(strangers[0])}; choose from {', '.join(PAINTS)}")

    def _check_place(self, problem: Problem, at: StateKey) -> None:
        world = problem.world
        check_place(problem, at)
        if isinstance(at, tuple):
            world = paintable(world)
            if world.kind(at) in UNOCCUPIED:
                raise InputError(f"{world.label(at)} is a {world.kind(at).noun}, where the agent never stands")
            name, can_end = world.label(at), world.kind(at) in TERMINAL or world.cells.at(at).exit is not None
        else:
            name, can_end = quoted(at), not problem.mdp.acting[state_at(problem, at)]
        if self.aim == "ends" and not can_end:
            raise InputError(f"no episode ends at {name}")


def has_event(problem: Problem, event: Event) -> bool:
    world = problem.world
    is_on_the_map = bool(world.directions) and event in PAINTS and paintable(world).has(PAINTS[event])
    return is_on_the_map or bool((problem.mdp.tags & TAGS[event].value).any())


def _choice_in_words(name: str, low: float, high: float) -> str:
    whole = ", a whole number" if name == HORIZON else ""
    return f"{title_in_a_sentence(name)}{whole} {range_in_words((low, high))}"


def _rest_of_slip(world: AnyWorld, name: str) -> str:
    if value_of(world, name) == 1:
        return "The rest of the chance goes to veering, equally to each side."
    return "The other chances of a move keep their proportions."


KIND = DesignQuestion
