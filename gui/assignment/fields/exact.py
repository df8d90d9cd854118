"""The fields of the questions that the world's rules settle: values, Q, the policy and a chance."""

from pydantic import TypeAdapter

from ....model.questions.solving import MOST_SWEEPS, OPTIMAL
from ....model.view.view import TabName
from ....model.world import PolicyChoice, PolicyKind
from ....model.world.layer import BEGINNING, Layer, has_layers
from ....model.world.policies import StateKey
from ...editors.policy_bar import TITLES
from ...lab import Lab
from ...widgets.basics import Button, Choice, Line, row
from ...widgets.number_field import NumberField
from .base import Fields, InSight, Keys, as_json, place_from

_USUAL_SWEEPS = 2
_LAYER = TypeAdapter(Layer)


def policies_of(in_sight: InSight, *also: str) -> list[tuple[str, str]]:
    """Each with its title. One that has a parameter is offered as the world has it."""
    world = in_sight.problem.world
    built_in = [world.policy if world.policy.kind is kind else PolicyChoice(kind) for kind in PolicyKind]
    titles = {
        str(each): TITLES[PolicyKind(each.name)] + ("" if each.parameter is None else f", {each.parameter:g}")
        for each in built_in
        if world.directions or each.kind is not PolicyKind.BEST_NEIGHBOUR
    }
    titles |= {name: name for name in (*(own.name for own in world.policies), *also) if name not in titles}
    return [(title[:30], name) for name, title in titles.items()]


def _add_sweeps_and_policy(fields: Fields, least_sweeps: int) -> None:
    sweeps = NumberField(
        "Sweeps",
        "Empty for the values that sweeps converge to",
        whole=True,
        digits=10,
        bounds=(least_sweeps, MOST_SWEEPS),
    )
    sweeps.setPlaceholderText("converged")
    fields.add_row("Sweeps", fields.bound("sweeps", sweeps))
    policies = policies_of(fields.in_sight, fields.keys.get("policy", OPTIMAL))
    fields.add_row("Policy", fields.choice("policy", "Policy", policies, OPTIMAL))


def _sweeps_and_policy(in_sight: InSight) -> Keys:
    view = in_sight.view
    sweeps = (view.iterate.sweep or _USUAL_SWEEPS) if view.tab is TabName.ITERATE else None
    return {"sweeps": sweeps, "policy": str(in_sight.problem.world.policy)}


class _LayeredFields(Fields):
    """A new question is about the layer on show. One that is being edited keeps its own, unless that is changed."""

    def __init__(self, lab: Lab, in_sight: InSight, keys: Keys | None) -> None:
        on_show = in_sight.view.layer.fitted_to(in_sight.problem.world)
        own = _LAYER.validate_python(keys.get("layer", {})) if keys else on_show
        self._layers = list(dict.fromkeys([BEGINNING, own, on_show]))
        super().__init__(lab, in_sight._replace(problem=in_sight.problem.seen_from(own)), keys)
        if has_layers(self.problem.world):
            layers = Choice("Layer", [(each.in_words(self.problem.world), each) for each in self._layers])
            layers.setToolTip("To ask about another, show it on the world first")
            layers.choose(own)
            self.add_row("With", layers.on_choice(self._choose_layer))

    def content(self) -> Keys:
        return super().content() | {"layer": _LAYER.dump_python(self.problem.states.first_layer, mode="json")}

    def _choose_layer(self, layer: Layer) -> None:
        self.problem = self.problem.seen_from(layer)
        self.in_sight = self.in_sight._replace(problem=self.problem)
        self.change()


class PolicyFields(_LayeredFields):
    """In every place, or in chosen ones."""

    def suggested(self) -> Keys:
        return {"at": [as_json(place) for place in self.in_sight.selected]}

    def lay_out(self) -> None:
        self._chosen, self._all = Line(), Button("All", "Ask about every one", lambda: self.change(at=[]))
        self.add_row(f"{self.problem.world.place_noun.capitalize()}s", row(self._chosen, self._all))

    def show_keys(self) -> None:
        self._chosen.say(", ".join(map(self.name_of, self.places[:100])) or "all of them")
        self._all.setEnabled(bool(self.places))

    @property
    def hint(self) -> str:
        return f"Click {self.problem.world.place_noun}s to ask about those alone."

    def pick(self, place: StateKey) -> None:
        self.toggle(place)


class ValuesFields(PolicyFields):
    def suggested(self) -> Keys:
        return super().suggested() | _sweeps_and_policy(self.in_sight)

    def lay_out(self) -> None:
        _add_sweeps_and_policy(self, least_sweeps=0)
        super().lay_out()


class _MoveFields(_LayeredFields):
    """One action in one place."""

    def suggested(self) -> Keys:
        place, chosen = self.in_sight.acting_place, self.in_sight.view.inspector.choice
        action = chosen.action if chosen and chosen.at == place else self._action_on_show(place)
        return self._move(place, action)

    def lay_out(self) -> None:
        self._place = Line()
        self._action = Choice("Action").on_choice(lambda action: self.move_to(self.places[0], action))
        self._action.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.add_row(self.problem.world.place_noun.capitalize(), row(self._place))
        self.add_row("Action", self._action)

    def show_keys(self) -> None:
        names = dict(zip(self.problem.mdp.actions, self.problem.action_names(self.in_sight.view.notation), strict=True))
        self._place.say(self.name_of(self.places[0]))
        self._action.offer((names[action][:30], action) for action in self.in_sight.actions_at(self.places[0]))
        self._action.choose(self.keys["action"])

    @property
    def hint(self) -> str:
        return f"Click the {self.problem.world.place_noun} in which the action is taken."

    def pick(self, place: StateKey) -> None:
        self.move_to(place, self.keys["action"])

    def move_to(self, place: StateKey, action: str) -> None:
        self.change(**self._move(place, action))

    def _move(self, place: StateKey, action: str) -> Keys:
        offered = self.in_sight.actions_at(place)
        return {"at": as_json(place), "action": action if action in offered or not offered else offered[0]}

    def _action_on_show(self, place: StateKey) -> str:
        figures = self.lab.stage.scene.figures
        state = figures.problem.seen_from(self.problem.states.first_layer).states.find(place) if figures else None
        return "" if figures is None or state is None else figures.problem.mdp.actions[figures.table[state].argmax()]


class QFields(_MoveFields):
    def suggested(self) -> Keys:
        return super().suggested() | _sweeps_and_policy(self.in_sight)

    def lay_out(self) -> None:
        super().lay_out()
        _add_sweeps_and_policy(self, least_sweeps=1)


class ChanceFields(_MoveFields):
    def lay_out(self) -> None:
        super().lay_out()
        self._to = Line()
        self._clicking = Choice("What a click chooses", [("where it is taken", "at"), ("where it lands", "to")])
        self._clicking.on_choice(lambda _: self.change())
        self.add_row("Lands in", row(self._to))
        self.add_row("Next click", self._clicking)

    def show_keys(self) -> None:
        super().show_keys()
        self._to.say(self.name_of(place_from(self.keys["to"])))

    @property
    def hint(self) -> str:
        noun = self.problem.world.place_noun
        return f"Click the {noun} that the agent may land in." if self._clicking.value == "to" else super().hint

    def pick(self, place: StateKey) -> None:
        is_landing = self._clicking.value == "to"
        self._clicking.choose("at" if is_landing else "to")
        if is_landing:
            self.change(to=as_json(place))
        else:
            super().pick(place)

    def _move(self, place: StateKey, action: str) -> Keys:
        """With the likeliest place to land in."""
        move, mdp, states = super()._move(place, action), self.problem.mdp, self.problem.states
        state, landing = states.find(place), place
        if state is not None and move["action"] in mdp.actions:
            outcomes = [
                each for each in mdp.outcomes(state, mdp.actions.index(move["action"])) if each.target < mdp.size
            ]
            landing = states.key(max(outcomes, key=lambda each: each.chance).target) if outcomes else place
        return move | {"to": as_json(landing)}
