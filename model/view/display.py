"""All that the window shows of a world. Panels read figures here, where the hidden answers are already gone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..analysis.figures import Figures
from ..analysis.hints import Hint, state_hint
from ..analysis.study import Loss, Study
from ..basics.arrays import Bools, Floats
from ..picture.colours import PAPER, Theme
from ..picture.crowd.moment import CrowdMoment
from ..picture.scene import FILLS, Marks, Overlay, Scene, Shading, shading_for
from ..picture.side_by_side import on_layers
from ..world import AnyWorld, PolicyKind
from ..world.layer import has_layers
from .crowd import followed_in, overlays_under_crowd, under_crowd
from .hiding import Hiding, has_values_off, unless_hidden
from .showing import Showing
from .view import TabName, View

HIDDEN_REMARK = "Answers are hidden. Click a {} to reveal it, or press H to reveal all."


class ShadingCache:
    """Keeps the latest shading: while a large world is painted, the scene changes and its figures do not."""

    def __init__(self) -> None:
        self._inputs: tuple[object, ...] = ()
        self._shading: Shading | None = None

    def shading_for(self, figures: Figures, fills: Overlay, visits: Floats | None, loss: Loss | None) -> Shading | None:
        inputs = (figures, fills, visits, loss)
        if not self._inputs or any(new is not old for new, old in zip(inputs, self._inputs, strict=True)):
            self._inputs, self._shading = inputs, shading_for(figures, fills, visits, loss)
        return self._shading


@dataclass(frozen=True, eq=False)
class Display:
    """Each part is worked out when it is first asked for."""

    world: AnyWorld
    _study: Study | None  # the latest, which may be of the world before an edit
    view: View
    _showing: Showing = field(default_factory=Showing)
    theme: Theme = PAPER
    overdue: bool = False  # the figures are being worked out again
    _hints: Sequence[Hint] = ()
    _shadings: ShadingCache = field(default_factory=ShadingCache)
    is_a_slide: bool = False
    unsolved: Scene | None = None  # the picture of a world that is left unsolved; then there is no study

    @property
    def is_preview(self) -> bool:
        return self._showing.preview is not None

    @property
    def keeps_values_back(self) -> bool:
        """A slide that does not show the exact values may be asking for them."""
        return self.is_a_slide and (self.is_preview or self._showing.awaits_preview or has_values_off(self.view))

    @property
    def has_visits(self) -> bool:
        return self._showing.visits is not None

    @property
    def overlays(self) -> Overlay:
        preview, chosen = self._showing.preview, self.view.overlays
        if preview and preview.overlays is not None:
            return preview.overlays | chosen & Overlay.REWARDS
        if (
            preview and not preview.is_followed and chosen & (Overlay.VISITS | Overlay.LOSS)
        ):  # those belong to the chosen policy
            return chosen & ~FILLS | Overlay.VALUES
        return chosen

    def shows(self, overlay: Overlay) -> bool:
        """Whether it is in sight. A tab may have put something else in its place."""
        if self.unsolved:
            return False
        if self.view.tab is TabName.CROWD:
            return overlay in overlays_under_crowd(self.overlays, self.world, self.view.crowd.shows != "agents")
        return overlay in self.overlays

    def can_switch(self, overlay: Overlay) -> bool:
        """Whether switching it on or off would be seen."""
        if self.unsolved:
            return False
        if not self.is_preview and self.view.tab is not TabName.CROWD:  # nothing takes an overlay's place
            return True
        wanted = not self.shows(overlay)
        return replace(self, view=self.view.with_overlay(overlay, wanted)).shows(overlay) == wanted

    @cached_property
    def scene(self) -> Scene:
        if self.unsolved:
            return replace(self.unsolved, drawn_as=self.view.drawn_as)
        own, beside = self._own_scene, self._scene_of_a
        if crowd := self._showing.crowd:
            return under_crowd(own, crowd)
        return _on_one_scale(own, beside) if beside else own

    @cached_property
    def beside(self) -> Scene | None:
        """Design A, during a comparison."""
        return self._scene_of_a and _on_one_scale(self._scene_of_a, self._own_scene)

    @property
    def remarks(self) -> Sequence[str]:
        preview = self._showing.preview
        hints = [hint if isinstance(hint, str) else hint.in_words(self.view.notation) for hint in self._hints]
        if self.keeps_values_back and not self.view.panels.remarks:
            hints = []
        remarks = unless_hidden(self.view, [preview.caption] if preview else hints)
        return [HIDDEN_REMARK.format(self.world.place_noun)] if remarks is None else remarks

    @property
    def start_value(self) -> float | None:
        study = None if self.keeps_values_back else self._study
        return unless_hidden(self.view, study.solution.start_value) if study else None

    @property
    def best_start_value(self) -> float | None:
        """The optimum's, if another policy is chosen."""
        study = None if self.keeps_values_back else self._study
        return unless_hidden(self.view, study.optimum.start_value) if study and study.loss else None

    @property
    def chosen_policy(self) -> Figures | None:
        """Its figures, for the policy table. One's own, or the uniform one, is a question and no answer."""
        study = self._study
        if study and study.world.policy.kind in (None, PolicyKind.UNIFORM):
            return study.figures
        return unless_hidden(self.view, study.figures) if study else None

    def hint(self, state: int) -> str:
        """What there is to say of a state, beside its figures."""
        preview, study = self._showing.preview, unless_hidden(self.view, self._study)
        if study and preview:
            return preview.hint(state) if preview.hint else ""
        return state_hint(study, state, self.view.notation) if study else ""

    def with_overlays(self, overlays: Overlay) -> "Display":
        """Also in place of those that a preview asks for."""
        preview = self._showing.preview and replace(self._showing.preview, overlays=None)
        return replace(
            self, view=replace(self.view, overlays=overlays), _showing=replace(self._showing, preview=preview)
        )

    def with_crowd(self, crowd: CrowdMoment | None) -> "Display":
        return replace(self, _showing=replace(self._showing, crowd=crowd))

    def of_the_world_itself(self) -> "Display":
        """Whatever a tab is showing in its place or beside it."""
        return replace(self, _showing=Showing(visits=self._showing.visits))

    def with_answers(self) -> "Display":
        """For a file of numbers, which the class does not see."""
        return replace(self, view=self.view.with_answers_hidden(False))

    def state_in_focus(self, showing: Showing) -> int | None:
        """The state whose boxes are drawn, in a world that has boxes; or the one that a large graph is drawn round."""
        if showing.crowd and self.world.place_noun != "cell":
            return showing.crowd.step.state_in_focus
        if showing.preview and not showing.playhead:
            return showing.preview.marks.current if showing.preview.in_focus is None else showing.preview.in_focus
        head, study = showing.playhead, self._study
        return head.state if head and study and head.problem.mdp is study.problem.mdp else None

    def followed_state(self, showing: Showing) -> int | None:
        """The state whose layer is on show in place of the chosen one: the agent's, or the one being backed up."""
        if not has_layers(self.world):
            return self.state_in_focus(showing)
        if showing.preview and not showing.playhead:  # a backup is explained, so it is always in sight
            return self.state_in_focus(showing)
        return self.agents_state(showing) if self.view.follows_agent else None

    def agents_state(self, showing: Showing) -> int | None:
        """While an episode is under way or its returns are worked out, the state that its layer goes by."""
        head, crowd, study = showing.playhead, showing.crowd, self._study
        if crowd:
            return followed_in(crowd) if study and crowd.problem.mdp is study.problem.mdp else None
        if head is None or not head.has_begun or head.working_on == 0 or self.state_in_focus(showing) is None:
            return None
        return head.state_in_hand

    def on_other_layers(self, view: View, showing: Showing) -> "Display":
        """For a view and a showing that differ in nothing else. Hiding a million answers need not be done again."""
        display = replace(
            self, view=view, _showing=replace(self._showing, playhead=showing.playhead, crowd=showing.crowd)
        )
        if not self.unsolved:
            vars(display)["_scene_of_every_layer"] = self._scene_of_every_layer
        return display

    @cached_property
    def _own_scene(self) -> Scene:
        scene, state = self._scene_of_every_layer, self.followed_state(self._showing)
        view = self.view
        if self._showing.design_a or self._showing.crowd:  # there is no room for more, or no one layer to a pane
            return on_layers(scene, [view.layer], 0, state)
        return on_layers(scene, view.layers, view.layer_index, state)

    @cached_property
    def _scene_of_every_layer(self) -> Scene:
        preview, study, overlays = self._showing.preview, self._study, self.overlays
        scene = Scene(self.world, self.theme, overlays, faded=self.overdue, notation=self.view.notation)
        scene = replace(scene, drawn_as=self.view.drawn_as)
        if preview and not (preview.is_followed and overlays & (Overlay.VISITS | Overlay.LOSS)):
            world = self.world if preview.is_followed or preview.lies_over else preview.figures.problem.world
            scene = replace(scene, world=world.placed_like(self.world), figures=preview.figures, marks=preview.marks)
            return self._shaded(scene, None, None, self._shadings)
        # Until a slide's sweep or learner is there, the exact figures would give away where it ends.
        if study is None or (self.is_a_slide and self._showing.awaits_preview):
            return replace(scene, revealed=self.view.revealed if self.view.hidden else None)
        scene = replace(scene, figures=study.figures, marks=Marks.of(study, overlays, self._lit_in(study)))
        visits = self._showing.visits
        visits = visits if visits is not None and len(visits) == study.problem.mdp.size else None
        return self._shaded(scene, visits, study.loss, self._shadings)

    @cached_property
    def _scene_of_a(self) -> Scene | None:
        if (study := self._showing.design_a) is None:
            return None
        marks = Marks.of(study, self.overlays, self._showing.lit_in_a)
        world = study.world.placed_like(self.world)
        scene = Scene(world, self.theme, self.overlays, study.figures, marks=marks, notation=self.view.notation)
        scene = replace(scene, drawn_as=self.view.drawn_as)
        return self._shaded(scene, None, study.loss, ShadingCache()).on_layer(
            self._own_scene.layer.fitted_to(study.world)
        )

    def _lit_in(self, study: Study) -> Bools | None:
        lit = self._showing.lit
        return lit if lit is not None and len(lit) == study.problem.mdp.size else None

    def _shaded(self, scene: Scene, visits: Floats | None, loss: Loss | None, cache: ShadingCache) -> Scene:
        """Every figure of a scene passes through here, and so past the hiding."""
        assert scene.figures
        shading = cache.shading_for(scene.figures, scene.overlays & FILLS, visits, loss)
        if not self.view.hidden:
            return replace(scene, shading=shading)
        hiding = Hiding(self.view, scene.figures.problem)
        figures = hiding.figures(scene.figures)
        visits = None if visits is None else hiding.by_state(visits)
        # The ends of the colour scale are answers too, so it is made anew from what has been revealed.
        revealed = shading_for(figures, scene.overlays, visits, loss and hiding.loss(loss))
        if shading and revealed:
            shading = replace(revealed, decimals=shading.decimals)
        marks = hiding.marks(scene.marks)
        return replace(scene, figures=figures, shading=shading, marks=marks, revealed=self.view.revealed)


def blank(scene: Scene) -> Scene:
    """The world alone, with its rewards if they were on show."""
    overlays, panes = scene.overlays & Overlay.REWARDS, scene.panes and replace(scene.panes, differing=None)
    return replace(scene, overlays=overlays, shading=None, marks=Marks(), revealed=None, crowd=None, panes=panes)


def _on_one_scale(scene: Scene, other: Scene) -> Scene:
    """So that one colour means one number in both."""
    return replace(scene, shading=scene.shading and scene.shading.sharing_scale_with(other.shading))
