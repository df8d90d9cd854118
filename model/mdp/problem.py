"""A world together with its MDP."""

from dataclasses import dataclass, replace

from ..basics.errors import InputError
from ..basics.notation import Notation
from ..basics.numbers import counted, quoted, short
from ..basics.progress import Progress, unwatched
from ..world import AnyWorld, TableWorld, as_grid
from ..world.layer import BEGINNING, Layer
from .finite import MDP
from .from_grid import grid_mdp
from .from_table import table_mdp
from .shaping import shaped
from .states import NO_LAYER, GridStates, States, TableStates


@dataclass(frozen=True, eq=False)
class Problem:
    world: AnyWorld
    mdp: MDP
    states: States

    def renamed(self, world: AnyWorld) -> "Problem":
        """The problem of a world with the same dynamics."""
        return Problem(world, self.mdp, self.states.renamed(world))

    def discounted_by(self, gamma: float, progress: Progress) -> "Problem":
        """That of the same world with another γ. Only shaping by a potential puts γ into the outcomes."""
        world, grid = self.world.replace(gamma=gamma), as_grid(self.world)
        if grid and grid.shaping.kind == "potential":
            return build(world, progress)
        progress(0.0)
        return replace(self.renamed(world), mdp=replace(self.mdp, gamma=float(gamma)))

    def seen_from(self, layer: Layer) -> "Problem":
        """The same problem, in which a grid of results or of answers is for this layer."""
        return self if layer == self.states.first_layer else replace(self, states=self.states.seen_from(layer))

    @property
    def layer_in_words(self) -> str:
        """What a grid of results is for, such as "nothing taken, 5 steps left". Empty if that goes without saying."""
        boxes = "the boxes as they start" if self.states.boxes(None) else ""
        return " and ".join(filter(None, [self.states.first_layer.in_words(self.world), boxes]))

    def action_names(self, notation: Notation) -> tuple[str, ...]:
        """For people to read. A table's own names are never changed."""
        return tuple(notation.direction(name) if name in self.world.glyphs else name for name in self.mdp.actions)

    def check_occurs(self, layer: Layer) -> None:
        """Refuse a layer that the agent is never on."""
        layer.check(self.world)
        if self.states.near(layer) == NO_LAYER:
            nearest = self.states.nearest_layer(layer) or BEGINNING
            never, instead = layer.in_words(self.world), nearest.in_words(self.world)
            raise InputError(f"no state has {never}; the nearest layer that can occur has {instead}")

    def mention(self, target: int) -> str:
        """A state inside a sentence. A table's may be called "in" or "the end", so it is set in quotes."""
        return self._in_a_sentence(target, self.target_name(target))

    def mention_place(self, target: int) -> str:
        """The same, without the layer. A puzzle's boxes are part of where things stand."""
        is_whole = target >= self.mdp.size or self.states.boxes(None)
        return self.mention(target) if is_whole else self._in_a_sentence(target, self.states.place_name(target))

    def _in_a_sentence(self, target: int, name: str) -> str:
        return quoted(name) if isinstance(self.world, TableWorld) and target < self.mdp.size else name

    def target_name(self, target: int) -> str:
        """The name of an outcome's target, which need not be a state."""
        if target >= self.mdp.size:
            return "the end" if target == self.mdp.end else "a start"
        return self.states.name(target)

    def next_name(self, state: int, target: int, with_time: bool = True) -> str:
        """The name of a target, with only what has changed on the way there: "(0, 3), +5 coin, 4 left"."""
        states = self.states
        if target >= self.mdp.size or states.boxes(None):
            return self.target_name(target)
        parts, steps_left = [states.place_name(target)], states.steps_left(target) if with_time else None
        if (grid := as_grid(self.world)) and states.held(target) != states.held(state):
            cell = grid.cells.at(states.cell(target))
            parts.append(f"{cell.key} key" if cell.coin is None else f"{short(cell.coin, signed=True)} coin")
        return ", ".join(parts if steps_left is None else [*parts, f"{steps_left:,} left"])

    def brief_name(self, target: int) -> str:
        """For where there is little room, and many coins can only be counted: "(0, 3), red key, 2 coins, 4 left"."""
        states = self.states
        if target >= self.mdp.size or states.boxes(None):
            return self.target_name(target)
        (keys, coins), steps_left = states.held(target), states.steps_left(target)
        parts = [states.place_name(target)]
        if keys:
            parts.append(f"{keys[0]} key" if len(keys) == 1 else f"{len(keys)} keys")
        if coins:
            parts.append(counted(len(coins), "coin"))
        return ", ".join(parts if steps_left is None else [*parts, f"{steps_left:,} left"])


def build(world: AnyWorld, progress: Progress = unwatched) -> Problem:
    """Work out a world's dynamics."""
    if not isinstance(world, AnyWorld):
        raise InputError(f"{quoted(world)} is not a world; get one from `load` or `make`")
    progress(0.0)
    if isinstance(world, TableWorld):
        return _with_memory(Problem(world, table_mdp(world), TableStates(world)), progress)
    problem = _with_memory(Problem(world, grid_mdp(world), GridStates(world)), progress)
    return replace(problem, mdp=shaped(world, problem.mdp, problem.states.places()))


def _with_memory(plain: Problem, progress: Progress) -> Problem:
    if not (plain.world.remembers and plain.mdp.exists.any()):
        return plain
    from .product import product

    return Problem(plain.world, *product(plain.mdp, plain.states, progress))
