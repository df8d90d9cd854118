"""Questions that may ask about another layer than the beginning."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ..basics.errors import InputError, located
from ..mdp import Problem
from ..mdp.states import NO_LAYER
from ..world.layer import BEGINNING, Layer
from .question import Question

# Each is made once, since what has been solved is kept by problem.
_seen_from: WeakKeyDictionary[Problem, dict[Layer, Problem]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class LayeredQuestion(Question):
    layer: Layer = BEGINNING

    def about(self, problem: Problem) -> Problem:
        """Raises if this world has no such layer."""
        with located("layer"):
            layer = _checked(problem, self.layer)
        if layer == problem.states.first_layer:
            return problem
        return _seen_from.setdefault(problem, {}).setdefault(layer, problem.seen_from(layer))


def _checked(problem: Problem, layer: Layer) -> Layer:
    world, states = problem.world, problem.states
    if layer == BEGINNING:
        return layer
    layer.check(world)
    if layer.steps_left == 0:
        raise InputError("with no steps left, the episode is over")
    near = states.near(layer := layer.fitted_to(world))
    if near == NO_LAYER or states.boxes(near) != states.boxes(None):
        raise InputError(f"the agent can be nowhere with {problem.seen_from(layer).layer_in_words}")
    return layer
