"""Pictures for `gridworld-lab export`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from ...model.analysis.study import study_of
from ...model.basics.progress import Progress, part
from ...model.commands.options import policy_of
from ...model.mdp import Problem
from ...model.picture.colours import BLACK_AND_WHITE, PAPER
from ...model.picture.scene import Overlay, Scene
from ...model.sampling import sample_episode
from ...model.world import World
from .pictures import Picture, blank
from .worksheet import worksheet_pdf


def draw(problem: Problem, options: Namespace, progress: Progress) -> bytes:
    if QGuiApplication.instance() is None:
        if sys.platform == "linux":  # elsewhere there always is a window system, and it has the fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QGuiApplication([])
    ending, theme = Path(options.output).suffix.lower(), BLACK_AND_WHITE if options.black_and_white else PAPER
    overlays = Overlay(sum(Overlay[name.upper()].value for name in set(options.overlays) if name))
    if (
        options.blank and not options.sheet and ending != ".gif" and isinstance(problem.world, World)
    ):  # that needs no solving
        return Picture(blank(Scene(problem.world, theme, overlays))).file(ending)
    study = study_of(problem, policy_of(options, problem), part(progress, 0, 0.3))
    scene = Scene.of(study, theme, overlays)
    if options.sheet:
        return worksheet_pdf(study, answers=options.sheet == "answer-key")
    if ending != ".gif":
        return Picture(blank(scene) if options.blank else scene).file(ending)

    from .animations import rollout_gif, value_iteration_gif

    if options.animate == "value-iteration":
        return value_iteration_gif(scene, study, part(progress, 0.3, 1))
    episode = sample_episode(problem.mdp, study.figures.table, options.seed)
    return rollout_gif(blank(scene) if options.blank else scene, study, episode, part(progress, 0.3, 1))
