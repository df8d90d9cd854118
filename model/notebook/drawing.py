"""What goes into each of a notebook's pictures."""

from collections.abc import Sequence

import numpy as np

from ..analysis.crowd import Census
from ..analysis.endings import ending_tags
from ..analysis.fates import fates_within_limit
from ..analysis.figures import Figures
from ..analysis.own_figures import figures_of
from ..analysis.statistics import histogram
from ..analysis.study import Study
from ..basics.arrays import Bools, Floats
from ..basics.notation import PLAIN
from ..basics.numbers import counted, short
from ..basics.progress import unwatched
from ..learning import Training
from ..learning.tuning import Tuning
from ..marking import AnswerKind
from ..mdp import Problem
from ..picture.colours import PAPER
from ..picture.crowd.moment import CrowdMoment, CrowdStep
from ..picture.graph_parts import is_drawn_whole
from ..picture.plate import Plate
from ..picture.scene import Marks, Overlay, Playhead, Scene, shading_for
from ..picture.state_plot.numbering import is_plotted
from ..picture.trail import LONGEST_TRAIL
from ..sampling import TRUNCATED, Batch, Episode
from ..sampling.crowd import released
from ..sampling.dynamics import dynamics_of
from ..view.learning_curves import Curves
from ..view.learning_plots import plots_of
from ..view.plot import Guide, Plot, Series
from ..view.sample import counts_plot
from ..view.settings import LearnSettings
from ..view.tuning import measure_in_words, tuning_in_words, tuning_plot
from ..world import as_grid, as_table_world
from .page import chart_plate, left_out, picture_of, world_plate
from .picture import Picture


def figures_picture(
    title: str, figures: Figures, kinds: Sequence[AnswerKind], notes: Sequence[str], lit: Bools | None = None
) -> Picture:
    """Values and Q cannot share a cell, so with both the world is drawn twice."""
    fills = [{AnswerKind.VALUES: Overlay.VALUES, AnswerKind.Q: Overlay.Q}.get(kind) for kind in kinds]
    arrows = Overlay(0) if list(kinds) == [AnswerKind.VALUES] else Overlay.POLICY
    scenes = [_scene(figures, overlays, lit) for overlays in [fill | arrows for fill in fills if fill] or [arrows]]
    remarks = [*notes, *dict.fromkeys(note for scene in scenes for note in left_out(scene))]
    is_grid = as_grid(figures.problem.world) is not None
    if arrows and not (is_grid or is_plotted(figures.problem.world)):
        remarks.append("The policy's actions are in colour.")
    elif arrows and is_grid and ((figures.table > 0) & (figures.table < 1)).any():
        remarks.append("An arrow's size is its chance.")
    plates = [*map(world_plate, scenes), *_by_state(figures.problem, "value", figures.values)]
    return picture_of(title, plates, remarks)


def episode_picture(problem: Problem, episode: Episode) -> Picture:
    steps = len(episode)
    head = Playhead(problem, episode, steps)
    scene = _scene(figures_of(problem, []), Overlay(0)).on_layer_of(head.state)
    ending = "was cut off" if episode.ending == TRUNCATED else f"ended in {problem.states.place_name(head.state)}"
    notes = [f"It {ending}. Its return G is {short(episode.returns[-1])}."]
    if scene.grid and steps > LONGEST_TRAIL:
        notes.append(f"The trail is of its last {LONGEST_TRAIL} steps.")
    plates = [world_plate(scene, head)]
    if scene.grid is None:  # a table's picture shows only the last steps
        totals = Series("total reward", np.arange(steps + 1.0), episode.totals)
        plates.append(chart_plate(Plot("step", "total reward", [totals])))
    return picture_of(f"An episode of {counted(steps, 'step')}", plates, notes)


def batch_picture(problem: Problem, batch: Batch) -> Picture:
    count, figures = len(batch.returns), figures_of(problem, [])
    visits = batch.visits / count
    scene = Scene(problem.world, PAPER, Overlay.VISITS, figures, shading_for(figures, Overlay.VISITS, visits))
    mean = Guide(f"mean {short(batch.mean_return)}", batch.mean_return, vertical=True)
    endings = ", ".join(f"{how} {episodes:,}" for how, episodes in batch.outcomes.items() if episodes)
    notes = [f"Endings: {endings}.", "Visits are the mean for an episode.", *left_out(scene)]
    chart = chart_plate(counts_plot("return", histogram(batch.returns), mean))
    return picture_of(counted(count, "episode"), [world_plate(scene), chart], notes)


def training_picture(study: Study, training: Training) -> Picture:
    settings, problem = training.settings, study.problem
    optimum = fates_within_limit(problem.mdp, study.optimum.table, unwatched)
    figures = Figures(problem, *training.learned, subscript="", maximises=settings.algorithm.learns_q, onward=None)
    scene = _scene(figures, Overlay.VALUES | Overlay.POLICY)
    charts = plots_of(Curves([training], training, study, optimum, {}), LearnSettings(), PLAIN)
    title = f"{settings.label}: {counted(settings.runs, 'run')} of {counted(settings.episodes, 'episode')}"
    notes = ["The world has the estimates after the first run.", *left_out(scene)]
    return picture_of(title, [*map(chart_plate, charts), world_plate(scene)], notes)


def tuning_picture(tuning: Tuning) -> Picture:
    notes = [f"{measure_in_words(tuning)}.", tuning_in_words(tuning)]
    return picture_of(tuning.settings.label, [chart_plate(tuning_plot(tuning))], notes)


def chances_picture(problem: Problem, t: int, chances: Floats) -> Picture:
    """As the Crowd tab draws them, with its agents out of sight."""
    mdp = problem.mdp
    census = Census(problem, t, released(dynamics_of(mdp), 1, 0), np.zeros((2, mdp.size)), ending_tags(mdp))
    moment = CrowdMoment(CrowdStep(census, census, shows_agents=False, chances=(chances, chances)))
    scene = Scene(problem.world, PAPER, figures=figures_of(problem, []), crowd=moment)
    title = f"The chance of each {problem.world.place_noun} after {counted(t, 'step')}"
    return picture_of(title, [world_plate(scene), *_by_state(problem, "chance", chances)])


def _scene(figures: Figures, overlays: Overlay, lit: Bools | None = None) -> Scene:
    return Scene(figures.problem.world, PAPER, overlays, figures, shading_for(figures, overlays), Marks(lit=lit))


def _by_state(problem: Problem, name: str, numbers: Floats) -> list[Plate]:
    """A chart of all the states, for a table whose graph has room for only some."""
    table = as_table_world(problem.world)
    if not table or is_plotted(table) or is_drawn_whole(table) or not np.isfinite(numbers).any():
        return []
    series = Series(name, np.arange(float(len(numbers))), np.where(np.isfinite(numbers), numbers, np.nan))
    return [chart_plate(Plot("state, by its place in world.states", name, [series]))]
