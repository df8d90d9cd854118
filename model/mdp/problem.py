"""A world together with its MDP."""

from dataclasses import dataclass, replace

from ..basics.errors import InputError
from ..basics.notation import Notation
from ..basics.numbers import quoted
from ..basics.progress import Progress, unwatched
from ..world import AnyWorld, TableWorld
from .finite import MDP
from .from_grid import grid_mdp
from .from_table import table_mdp
from .shaping import shaped
from .states import GridStates, States, TableStates


@dataclass(frozen=True, eq=False)
class Problem:
    world: AnyWorld
    mdp: MDP
    states: States

    def renamed(self, world: AnyWorld) -> "Problem":
        """The problem of a world with the same dynamics."""
        return Problem(world, self.mdp, self.states.renamed(world))

    def action_names(self, notation: Notation) -> tuple[str, ...]:
        """For people to read. A table's own names are never changed."""
        return tuple(notation.direction(name) if name in self.world.glyphs else name for name in self.mdp.actions)

    def mention(self, target: int) -> str:
        """A state inside a sentence. A table's may be called "in" or "the end", so it is set in quotes."""
        name = self.target_name(target)
        return quoted(name) if isinstance(self.world, TableWorld) and target < self.mdp.size else name

    def target_name(self, target: int) -> str:
        """The name of an outcome's target, which need not be a state."""
        if target >= self.mdp.size:
            return "the end" if target == self.mdp.end else "a start"
        return self.states.name(target)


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
