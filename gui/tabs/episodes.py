"""The Episodes tab: many episodes, sampled, beside the exact figures."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout

from ...model.analysis.study import Study
from ...model.basics.arrays import Floats
from ...model.basics.progress import Progress, part
from ...model.picture.scene import Overlay
from ...model.sampling.episodes import MAX_SEED
from ...model.view.sample import Forecast, Sample, sample_beside
from ...model.view.settings import MOST_EPISODES, EpisodesSettings, Sampled
from ...model.view.showing import Findings, Showing
from ...model.view.view import TabName
from ..charts.chart import Chart
from ..lab import Lab
from ..widgets.basics import STRETCH, Choice, label, row
from ..widgets.binding import bind_choice, bind_number
from ..widgets.number_field import NumberField
from .endings_table import EndingsTable
from .episode_list import EpisodeList
from .experiment import Experiment
from .tab import panes

_ROOM_FOR_THREE = 76  # panes in the drawer: its width, in sizes of its type
_SHOWS = [("Histogram", "histogram"), ("Running mean", "mean"), ("List", "list")]


class EpisodesTab(Experiment[EpisodesSettings, Sample | Forecast]):
    name = TabName.EPISODES
    replay_wanted = Signal(object, int)  # a seed, and an episode's number

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Run", "Sample the episodes")
        self._visits: Floats | None = None
        self._clicks = 0  # so that clicking a bar again replays another of its episodes
        self._sampled_for_overlay: Study | None = None
        self.count = NumberField(
            "Episodes", "How many to run, up to a million", bounds=(1, MOST_EPISODES), whole=True, digits=7
        )
        self.seed = NumberField(
            "Episodes seed", "The same seed gives the same episodes", bounds=(0, MAX_SEED), whole=True, digits=3
        )
        self.kind = Choice("Sum of rewards", [("Return", True), ("Plain total", False)], "The return G is discounted")
        bind_number(self.settings, "count", self.count)
        bind_number(self.settings, "seed", self.seed)
        bind_choice(self.settings, "discounted", self.kind)
        self.bars = Chart(
            lab,
            "Histogram of returns",
            "Press Run to sample episodes from the world's starts, under the chosen policy.",
        )
        self.bars.setCursor(Qt.CursorShape.PointingHandCursor)
        self.bars.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bars.pointed.connect(self._replay)
        self.bars.nudged.connect(lambda side: self._replay(side * math.inf))  # the worst episodes, or the best
        self.mean = Chart(lab, "Running mean")
        self.table = EndingsTable("Sampled and exact figures")
        self.list = EpisodeList(self.settings)
        self.list.chosen.connect(self._replay_episode)
        drawer = panes(self.table, self.list, self.bars, self.mean)
        self.shows = Choice("Beside the figures", _SHOWS, "What the drawer has beside the figures")
        bind_choice(self.settings, "shows", self.shows).activated.connect(self.drawer_wanted)
        controls = row(
            self.run, self.count, label("episodes, seed", "muted"), self.seed, self.kind, self.shows, self.job, STRETCH
        )
        self.arrange(controls, row(self.message), drawer)
        self.settings.watch(self.refresh, "discounted")
        self.settings.watch(self._share_drawer, "shows")
        self._share_drawer()
        self.settings.watch(self._list_episodes, "sorted_by", "descending")
        self.worker.busy_changed.connect(self._say_if_cancelled)
        lab.view.changed.connect(self._sample_for_overlay)
        lab.followed.solved.connect(self._sample_for_overlay)
        lab.followed.changed.connect(self._follow_edit)

    @property
    def outdated(self) -> bool:
        return super().outdated or self._is_of_another_file

    @property
    def what_has_changed(self) -> str:
        return "the world" if super().outdated else "the policy"

    def start_when_solved(self) -> None:
        self.lab.followed.when_solved(self.start)

    def start(self, study: Study) -> None:
        self._sample(study, Sampled(self.settings.value.count, self.settings.value.seed))

    def forget(self) -> None:
        self.settings.change(sampled=None)
        super().forget()

    def _sample(self, study: Study, settings: Sampled) -> None:
        """Where that takes long, the exact figures are shown first."""

        def work(progress: Progress) -> Sample | Forecast:
            forecast = Forecast.of(study, part(progress, 0, 0.3))
            if forecast.is_slow_to_sample(settings):
                return forecast
            return sample_beside(forecast, settings, part(progress, 0.3, 1))

        def take(found: Sample | Forecast) -> None:
            if isinstance(found, Sample):
                self._visits = found.visits
                self.settings.change(sampled=settings)
            else:
                self.worker.submit(partial(sample_beside, found, settings), take)
                if self.settings.value.sampled != settings:  # that sample is no longer on show
                    self.settings.change(sampled=None)
            self.finish(study, found)

        self.worker.submit(work, take)

    def showing(self) -> Showing:
        batch = self._kept.batch if isinstance(self._kept, Sample) else None
        findings = Findings(batch=batch, are_outdated=self.outdated)
        return Showing(visits=self._visits if self._is_fresh else None, findings=findings)

    def show_results(self, results: Sample | Forecast | None) -> None:
        self._share_drawer()
        self._list_episodes()
        settings, notation, sample = self.settings.value, self.lab.view.value.notation, self._sample_on_show
        self.bars.show_plot(sample.histogram_plot(settings, notation) if sample else None)
        self.mean.show_plot(sample.mean_plot(settings, notation) if sample else None)
        if results is None:
            return
        self.table.show_endings(results.figures(settings, notation))
        if sample:
            advice = "" if sample.is_cut_short else " Click an episode or a bar to replay it."
        elif self.worker.busy:
            advice = " The episodes are still being played."
            self.bars.show_prompt(True, "The histogram comes when they have all been played.")
        else:
            advice = " The sampling was cancelled."
        self.say(results.in_words(settings, notation) + advice)

    def restore(self) -> None:
        super().restore()
        study, sampled = self.lab.followed.current, self.settings.value.sampled
        self._sampled_for_overlay = study if sampled else None
        if study and sampled:
            self._sample(study, sampled)
        self._sample_for_overlay()

    def move_drawer(self, beside_the_world: QLayout | None) -> None:
        super().move_drawer(beside_the_world)
        self._share_drawer()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_drawer()
        super().resizeEvent(event)

    @property
    def _is_of_another_file(self) -> bool:
        """Whether a watched file has brought another policy, or taken its own away."""
        then, now = self.studied, self.lab.followed.study
        if then is None or now is None or not (then.solution.is_given or now.solution.is_given):
            return False
        return not then.acts_like(now)

    @property
    def _is_fresh(self) -> bool:
        return isinstance(self._kept, Sample) and not self.outdated

    @property
    def _sample_on_show(self) -> Sample | None:
        return self.results if isinstance(self.results, Sample) else None

    def _share_drawer(self) -> None:
        """Until there is a sample it has the histogram, whose prompt says how to get one."""
        has_results, has_sample = self.results is not None, self._sample_on_show is not None
        shows = self.settings.value.shows if has_sample else "histogram"
        is_wide = not self.is_drawer_beside and self.width() > _ROOM_FOR_THREE * self.fontInfo().pixelSize()
        self.table.setVisible(has_results)
        self.list.setVisible(has_sample and (is_wide or shows == "list"))
        self.bars.setVisible(shows == "histogram")
        self.mean.setVisible(shows == "mean")

    def _list_episodes(self) -> None:
        if sample := self._sample_on_show:
            self.list.show_batch(sample.study.problem, sample.batch, self.lab.view.value.notation)
        else:
            self.list.clear()

    @Slot()
    def _say_if_cancelled(self) -> None:
        if isinstance(self._kept, Forecast):
            self.refresh()

    @Slot(int)
    def _replay_episode(self, number: int) -> None:
        if (sample := self._sample_on_show) and not self.outdated:
            self.replay_wanted.emit(sample.seed, number)

    @Slot()
    def _sample_for_overlay(self) -> None:
        """The Visits overlay needs episodes, so it runs them itself, and again whenever the world changes."""
        study = self.lab.followed.current
        is_needed = Overlay.VISITS in self.lab.view.value.overlays and not self._is_fresh
        if is_needed and study and study is not self._sampled_for_overlay:
            self._sampled_for_overlay = study
            self.start(study)

    def _replay(self, x: float) -> None:
        if (sample := self._sample_on_show) and not self.outdated:
            bars = sample.summary(self.settings.value).bars
            members = bars.members(float(np.clip(x, bars.centres[0], bars.centres[-1])))
            self._replay_episode(int(members[self._clicks % len(members)]))
            self._clicks += 1
