"""All that the window shows for a world and a saved `View`, worked out with no window."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..analysis.comparison import Comparison, compare_studies
from ..analysis.crowd import MOST_STEPS
from ..analysis.hints import world_hints
from ..analysis.study import Study
from ..analysis.sweep import Sweep, parameters
from ..basics.errors import LabError
from ..picture.colours import PAPER, Theme
from ..picture.crowd.moment import CrowdMoment
from ..picture.question_scene import Filling
from ..picture.scene import Overlay, Playhead
from ..sampling import sample_episode
from ..solvers.stepping import Frame, Stepper
from ..world import AnyWorld
from . import comparing, crowd, driving, given_episodes, iteration, learning, learning_curves, learning_study, variation
from .display import Display
from .episode import MOST_PLAYED_STEPS, Known, episode_for, playhead_for
from .episode_list import episodes_listing, in_order
from .episode_table import RETURN_COLUMNS, steps_listing
from .episode_text import NO_START, Telling
from .hiding import WITHHELD
from .learning import Learned
from .learning_curves import Curves
from .learning_history import History
from .learning_plots import MOST_PANES, plots_of
from .learning_tables import PreferenceSheet
from .listing import Listing
from .plot import Plot
from .posing import Posed, Withheld, pose
from .sample import Sample, sample_of
from .settings import CrowdSettings, Sampled
from .showing import Showing
from .tuning import tuning_plot
from .view import TabName, View
from .workings import Workings


@dataclass(frozen=True, eq=False)
class Activity:
    """What a tab asks to have on the canvas; and what it says and has in its drawer, without hidden answers."""

    showing: Showing = field(default_factory=Showing)
    story: str = ""
    note: str = ""  # stands beside the story
    lines: Sequence[str] = ()  # in the drawer, over the rest
    tables: Sequence[Listing] = ()
    plots: Sequence[Plot] = ()
    cursor: float | None = None  # a place along the plots
    trouble: str = ""  # why there is nothing to show


@dataclass(frozen=True, eq=False)
class Still:
    """Each part is worked out when it is first asked for.

    `display` and `activity` have the hidden answers taken out, and never raise. The results that they rest on, from
    `study` to `learned`, still have the answers. Those are `None` if the view has none, and may raise a `LabError`.
    """

    world: AnyWorld
    saved: View
    theme: Theme = PAPER
    workings: Workings = field(default_factory=Workings)
    withheld: Withheld | None = None  # with this the world is never solved, and `study` is `None`

    @cached_property
    def view(self) -> View:
        return self.saved.fitted_to(self.world)

    @cached_property
    def posed(self) -> Posed | None:
        if self.withheld is None:
            return None
        return pose(self.world, self.withheld.question, self.view.notation, self.workings.progress)

    @cached_property
    def filling(self) -> Filling:
        if self.posed and self.view.key:
            with suppress(LabError):
                return Filling(self.posed.key(self.workings.progress), is_key=True)
        return Filling(self.withheld.answer if self.withheld else None)

    @cached_property
    def display(self) -> Display:
        if self.posed:
            unsolved = self.posed.scene(self.theme, self.filling)
            return Display(self.world, None, self.view, theme=self.theme, unsolved=unsolved)
        showing = self.activity.showing
        if Overlay.VISITS in self.view.overlays and (sample := self.sample):
            showing = replace(showing, visits=sample.visits)
        hints = world_hints(self.study) if self.study and self.view.panels.remarks else ()
        return Display(self.world, self.study, self.view, showing, self.theme, _hints=hints)

    @cached_property
    def activity(self) -> Activity:
        """That of the view's tab."""
        if self.withheld is not None:
            return Activity()
        if self.study is None:
            return Activity(trouble=str(self._solved))
        try:
            return _ACTIVITIES[self.view.tab](self, self.study)
        except LabError as error:
            return Activity(trouble=str(error))

    @property
    def study(self) -> Study | None:
        """`None` if the world cannot be solved."""
        return self._solved if self.withheld is None and isinstance(self._solved, Study) else None

    @cached_property
    def playhead(self) -> Playhead | None:
        study, settings = self.study, self.view.rollout
        if study is None:
            return None
        try:
            return playhead_for(study.problem, episode_for(study, settings, MOST_PLAYED_STEPS), settings)
        except LabError:  # there is nowhere to start
            return None

    @cached_property
    def crowd(self) -> CrowdMoment | None:
        study, settings, followed = self.study, self.view.crowd, None
        if study is None or not len(study.problem.mdp.starts):
            return None
        released = CrowdSettings(settings.count, settings.seed, shows=settings.shows)
        before, after = self.workings.result_of(crowd.crowd_for, study, released).step_to(
            settings.step, self.workings.progress
        )
        if (number := settings.followed) is not None and number < settings.count:
            mdp, table = study.problem.mdp, study.figures.table
            followed = number, sample_episode(mdp, table, settings.seed, number, most_steps=MOST_STEPS)
        return CrowdMoment(crowd.step_on_show(self.view, before, after, followed), 1.0)

    @cached_property
    def sample(self) -> Sample | None:
        study, settings = self.study, self.view.episodes
        sampled = settings.sampled
        if sampled is None and Overlay.VISITS in self.view.overlays:
            sampled = Sampled(settings.count, settings.seed)
        if study is None or sampled is None or not len(study.problem.mdp.starts):
            return None
        return self.workings.watched_result_of(sample_of, study, sampled)

    @cached_property
    def stepper(self) -> Stepper | None:
        study, settings = self.study, self.view.iterate
        if study is None:
            return None
        return self.workings.result_of(iteration.stepper_for, study, settings.method, settings.in_place)

    @cached_property
    def frame(self) -> Frame | None:
        if (stepper := self.stepper) is None:
            return None
        settings = self.view.iterate
        return stepper.frame(settings.sweep, iteration.backups_done(stepper, settings), self.workings.progress)

    @cached_property
    def sweep(self) -> Sweep | None:
        swept = self.view.vary.swept
        if self.study is None or swept is None or swept.parameter not in parameters(self.world):
            return None
        return self.workings.watched_result_of(variation.sweep_of, self.study, swept)

    @cached_property
    def comparison(self) -> Comparison | None:
        design_a = self.view.compare.design_a
        if self.study is None or design_a is None:
            return None
        return self.workings.watched_result_of(compare_studies, self.workings.study_of(design_a), self.study)

    @cached_property
    def history(self) -> History | None:
        return History.of(self.study, self.view.learn.earlier, self.workings.study_of) if self.study else None

    @cached_property
    def curves(self) -> Curves | None:
        learners = tuple(dict.fromkeys(self.view.learn.curves[: learning_curves.MOST_CURVES]))
        if not learners or self.history is None:
            return None
        return self.workings.watched_result_of(learning_curves.curves_of, self.history, learners)

    @cached_property
    def learned(self) -> Learned | None:
        history, settings = self.history, self.view.learn
        if history and settings.updates:
            return learning.watched(history, settings.learner, settings.updates, self.workings.progress)
        if settings.shows_trained and self.curves:
            return learning.trained(self.curves.study, self.curves.latest)
        return learning.untrained(history.last, settings.learner) if history and settings.shows_preferences else None

    @cached_property
    def _solved(self) -> Study | LabError:
        try:
            return self.workings.study_of(self.world)
        except LabError as error:
            return error


def _rollout(still: Still, study: Study) -> Activity:
    if (head := still.playhead) is None:
        return Activity(story=NO_START)
    telling = Telling(head, still.view)
    steps = steps_listing(head, telling.known, still.view.notation)
    return Activity(Showing(playhead=head), telling.story, telling.note(study), tables=[steps])


def _crowd(still: Still, study: Study) -> Activity:
    moment, view = still.crowd, still.view
    if moment is None:
        return Activity(story=NO_START)
    tables = [crowd.endings_so_far(moment, view)]
    if head := crowd.followed_head(moment):
        tables.append(steps_listing(head, Known(head.step, 0), view.notation, without=RETURN_COLUMNS))
    story, note = crowd.tally_on_show(moment, view), crowd.followed_in_words(moment, view.notation)
    return Activity(Showing(crowd=moment), story, note, tables=tables)


def _episodes(still: Still, study: Study) -> Activity:
    settings, notation = still.view.episodes, still.view.notation
    if (sample := still.sample) is None:
        return Activity()
    if still.view.hidden:
        return Activity(story=WITHHELD)
    tables, plots = [sample.figures(settings, notation)], []
    if settings.shows == "list":
        order = in_order(study.problem, sample.batch, settings)
        tables.append(episodes_listing(study.problem, sample.batch, order, settings, notation))
    else:
        plots.append((sample.mean_plot if settings.shows == "mean" else sample.histogram_plot)(settings, notation))
    return Activity(story=sample.in_words(settings, notation), tables=tables, plots=plots)


def _iterate(still: Still, study: Study) -> Activity:
    frame, stepper, settings = still.frame, still.stepper, still.view.iterate
    assert frame and stepper
    preview = iteration.frame_preview(frame, study, stepper, settings)
    story = iteration.frame_in_words(frame, preview, stepper)
    if still.view.hidden:
        return Activity(Showing(preview), story, WITHHELD)
    note = iteration.progress_in_words(frame, study, stepper.method)
    beside = iteration.other_order_curve(study, settings, still.workings.progress)
    plot = iteration.error_plot(frame, stepper, settings.in_place, beside)
    return Activity(Showing(preview), story, note, plots=[plot])


def _vary(still: Still, study: Study) -> Activity:
    found, at, notation = still.sweep, still.view.vary.at, still.view.notation
    if found is None:
        return Activity()
    preview = (
        None if at is None else variation.preview_at(study, found.parameter, at, notation, still.workings.progress)
    )
    if still.view.hidden:
        return Activity(Showing(preview), WITHHELD)
    tables, plots = (
        [variation.changes_listing(found, notation)],
        [variation.values_plot(found), variation.endings_plot(found)],
    )
    return Activity(Showing(preview), variation.sweep_in_words(found), tables=tables, plots=plots, cursor=at)


def _compare(still: Still, study: Study) -> Activity:
    if (comparison := still.comparison) is None:
        return Activity()
    showing = Showing(design_a=comparison.a.study, lit=comparison.differing, lit_in_a=comparison.differing_in_a)
    if still.view.hidden:
        return Activity(showing, WITHHELD)
    figures = Listing.of(comparing.headers_of(comparison), comparing.comparison_rows(comparison, still.view.notation))
    return Activity(showing, comparing.verdict_on(comparison), tables=[figures])


def _drive(still: Still, study: Study) -> Activity:
    if not len(study.problem.mdp.starts):
        return Activity(story=NO_START)
    drive, view = driving.drive_for(study, still.view.learn, still.workings.progress), still.view
    lines = learning.update_in_words(drive.learned, view)
    tables = [drive.steps_so_far(view.notation), *learning.tables_of(drive.learned, view)]
    return Activity(Showing(drive.learned.preview, drive.head), drive.story(view.notation), drive.note, lines, tables)


def _given(still: Still, study: Study) -> Activity:
    found, view = given_episodes.estimated(study, still.view.learn, still.workings.progress), still.view
    showing = Showing(found.preview(given_episodes.estimator_on_show(view.learn)))
    return Activity(
        showing, found.in_words(view), lines=given_episodes.in_few_lines(view), tables=[found.listing(view)]
    )


def _study(still: Still, study: Study) -> Activity:
    if (studied := still.view.learn.studied) is None or still.history is None:
        return Activity()
    if still.view.hidden:
        return Activity(story=WITHHELD)
    tunings = still.workings.watched_result_of(learning_study.tunings_of, still.history, studied)
    return Activity(story=learning_study.study_in_words(tunings), plots=[tuning_plot(*tunings)])


def _train(still: Still, study: Study) -> Activity:
    learned, curves, view = still.learned, still.curves, still.view
    tables = learning.tables_of(learned, view)
    if view.learn.shows_preferences:
        tables.insert(0, PreferenceSheet(study.problem, view.learn.learner).listing(view.notation, view.pinned))
    lines = learning.update_in_words(learned, view)
    activity = Activity(Showing(learned.preview if learned else None), lines=lines, tables=tables)
    if view.hidden:
        return replace(activity, story=WITHHELD if curves else "")
    if curves:
        activity = replace(activity, story=learning_curves.training_in_words(curves, view.learn, view.notation))
    elif view.panels.drawer and still.history and (so_far := learning_curves.run_so_far(learned)):
        curves = still.workings.watched_result_of(learning_curves.curves_of, still.history, (so_far,))
    plots = plots_of(curves, view.learn, view.notation) if curves else []
    return replace(activity, plots=plots[: MOST_PANES - len(tables)])


def _learn(still: Still, study: Study) -> Activity:
    return {"train": _train, "drive": _drive, "given": _given, "study": _study}[still.view.learn.mode](still, study)


def _check(still: Still, study: Study) -> Activity:
    """Students' answers are no part of a view."""
    return Activity()


_ACTIVITIES = {
    TabName.ROLLOUT: _rollout,
    TabName.CROWD: _crowd,
    TabName.EPISODES: _episodes,
    TabName.ITERATE: _iterate,
    TabName.VARY: _vary,
    TabName.COMPARE: _compare,
    TabName.LEARN: _learn,
    TabName.CHECK: _check,
}
