"""Animated GIFs of a rollout, of a crowd and of value iteration."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QImage

from ...model.analysis.figures import Figures
from ...model.analysis.study import Study
from ...model.basics.numbers import counted, short
from ...model.basics.progress import Progress, unwatched
from ...model.export.formats import MOST_ANIMATED_STEPS
from ...model.mdp.movement import narrate
from ...model.picture.colours import Scale
from ...model.picture.crowd.moment import CrowdMoment
from ...model.picture.scene import Marks, Overlay, Playhead, Scene, shading_for
from ...model.picture.side_by_side import following, on_layers
from ...model.sampling import Episode
from ...model.solvers.stepping import Frame, Method, Stepper
from ...model.view.crowd import crowd_for, followed_in, step_on_show, tally_in_words, under_crowd
from ...model.view.episode import ONE_BY_ONE, return_equation
from ...model.view.view import View
from .frames import FramePainter
from .gif import gif_of
from .pictures import Picture

_SIDE = 640
Frames = Iterator[tuple[QImage, int]]  # each with its time on show, in milliseconds


class _Layers:
    """A scene for each layer that is come to."""

    def __init__(self, study: Study, scene_at: Callable[[int], Scene]) -> None:
        self._states, self._scene_at = study.problem.states, scene_at
        self._scenes: dict[int, Scene] = {}

    def of(self, state: int) -> tuple[int, Scene]:
        """The number of the state's layer, and its scene."""
        layer = int(self._states.layer_numbers(np.array([state]))[0])
        if layer not in self._scenes:
            self._scenes[layer] = self._scene_at(state)
        return layer, self._scenes[layer]


def rollout_gif(scene: Scene, study: Study, episode: Episode, progress: Progress) -> bytes:
    problem, steps = study.problem, min(len(episode), MOST_ANIMATED_STEPS)
    phases = 8 if steps <= 30 else 3

    painter, layers = FramePainter(), _Layers(study, partial(following, scene))

    def moment(head: Playhead, caption: str) -> QImage:
        layer, shown = layers.of(head.state)
        return painter.image(Picture(shown, head, caption, _SIDE), layer)

    def frames() -> Frames:
        yield moment(Playhead(problem, episode), "The episode starts."), 800
        for step in range(1, steps + 1):
            progress(step / steps)
            story = narrate(problem, int(episode.actions[step - 1]), episode.outcome(step - 1), scene.notation)
            caption = f"t = {step - 1}: {story}"
            for phase in range(1, phases + 1):
                yield moment(Playhead(problem, episode, step, phase / phases), caption), 50 if phase < phases else 200
        end = Playhead(problem, episode, steps)
        if steps == 0 or steps < len(episode) or not episode.ending:
            so_far = scene.notation.value(episode.returns[steps])
            yield moment(end, f"The first {counted(steps, 'step')}: discounted sum {so_far}"), 2000
            return
        for t in reversed(range(steps)):  # the returns, from the end backwards
            pause = 1200 if steps - t <= ONE_BY_ONE else max(min(3000 // steps, 400), 30)
            working = moment(replace(end, returns=steps - t), return_equation(episode, t, scene.notation))
            yield working, pause if t else 3000

    return gif_of(frames())


def crowd_gif(scene: Scene, study: Study, view: View, progress: Progress) -> bytes:
    """The first steps, in which a crowd spreads most, are the smoothest. A blank world has the agents alone."""
    if scene.shading is None and Overlay.POLICY not in scene.overlays and view.crowd.shows == "both":
        view = replace(view, crowd=replace(view.crowd, shows="agents"))
    crowd, painter, layers = crowd_for(study, view.crowd), FramePainter(), _Layers(study, scene.on_layer_of)

    def picture(moment: CrowdMoment) -> QImage:
        is_secret = view.hidden and not moment.step.shows_agents
        caption = f"t = {moment.census.t}" if is_secret else tally_in_words(moment.census, not moment.step.shows_agents)
        state = followed_in(moment) if view.follows_agent else None
        layer, shown = (None, scene) if state is None else layers.of(state)
        return painter.image(Picture(under_crowd(shown, moment), None, caption, _SIDE), layer)

    def frames() -> Frames:
        for t in range(MOST_ANIMATED_STEPS + 1):
            progress(t / MOST_ANIMATED_STEPS)
            step = step_on_show(view, *crowd.step_to(t, unwatched))
            if t > 0:
                phases = 12 if t <= 15 else 3
                for phase in range(1, phases):
                    yield picture(CrowdMoment(step, phase / phases)), 50
            if crowd.is_over(step.after) or t == MOST_ANIMATED_STEPS:
                yield picture(CrowdMoment(step)), 2500
                return
            yield picture(CrowdMoment(step)), 800 if t == 0 else 50

    return gif_of(frames())


def value_iteration_gif(scene: Scene, study: Study, progress: Progress) -> bytes:
    """Sweeps until the numbers on show stop changing, all on one colour scale."""
    problem, overlays = study.problem, scene.overlays & ~(Overlay.LOSS | Overlay.VISITS)
    if Overlay.Q not in overlays:
        overlays |= Overlay.VALUES
    stepper = Stepper(problem.mdp, Method.VALUE_ITERATION, False, study.optimum.table, study.optimum.values)
    final = shading_for(Figures.exact(problem, study.optimum), overlays)
    decimals = scene.notation.decimals_or(final.decimals if final else 2)

    def sweeps() -> Iterator[Frame]:
        for sweep in range(MOST_ANIMATED_STEPS + 1):
            progress(sweep / MOST_ANIMATED_STEPS)
            yield (frame := stepper.frame(sweep, stepper.length(sweep), unwatched))
            if frame.finished or (sweep > 0 and frame.errors[-1] < 0.5 * 10.0**-decimals):
                return

    shadings = (shading_for(Figures.of_frame(problem, frame, stepper.method), overlays) for frame in sweeps())
    ends = np.array([(shading.scale.low, shading.scale.high) for shading in shadings if shading])
    scale, last = Scale.of(ends), len(ends) - 1

    def frames() -> Frames:
        for frame in sweeps():
            figures = Figures.of_frame(problem, frame, stepper.method)
            own = shading_for(figures, overlays)
            shading = own and replace(own, scale=scale, decimals=decimals)
            shown = replace(scene, overlays=overlays, figures=figures, shading=shading, marks=Marks())
            if scene.panes:
                shown = on_layers(shown, scene.panes.layers, scene.panes.current)
            caption = f"Value iteration, sweep {frame.number}"
            if scene.revealed is None:  # the first error is the size of the largest value
                caption += f": largest error {short(frame.errors[-1], 2)}"
            pause = 500 if frame.number < 12 else 150  # the first sweeps change most
            yield Picture(shown, None, caption, _SIDE).image(1), 2500 if frame.number == last else pause

    return gif_of(frames())
