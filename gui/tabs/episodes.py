"""The Episodes tab: many episodes, sampled, beside the exact figures."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent

from ...model.analysis.fates import LimitedFates, fates_within_limit
from ...model.analysis.statistics import Band, Histogram, histogram, running_mean
from ...model.analysis.study import Study
from ...model.basics.numbers import percent, short
from ...model.basics.progress import Progress, part
from ...model.mdp import Tag
from ...model.picture.scene import Overlay
from ...model.sampling import TRUNCATED, Batch, sample_batch
from ...model.sampling.episodes import MAX_SEED
from ..charts.chart import Chart, Guide, Plot, Series
from ..lab import Lab
from ..widgets.basics import STRETCH, Choice, column, label, row
from ..widgets.number_field import NumberField
from ..widgets.tables import Table
from .tab import MARGINS, Experiment


class _Summary(NamedTuple):
    bars: Histogram
    band: Band


class _Results(NamedTuple):
    study: Study
    seed: int
    batch: Batch
    exact: LimitedFates
    summaries: dict[bool, _Summary]  # by whether returns are discounted


class EpisodesPanel(Experiment):
    title = "Episodes"
    height_wanted = 275
    replay_wanted = Signal(object, int)  # a seed, and an episode's number

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Run", "Sample the episodes")
        self.results: _Results | None = None
        self._clicks = 0
        self._visited: _Results | None = None  # whose visits the stage has
        self._tried: Study | None = None  # the latest that the Visits overlay asked for
        self.count = NumberField(
            "Episodes", "How many to run, up to a million", value=10_000, bounds=(1, 1_000_000), whole=True, digits=7
        )
        self.seed = NumberField(
            "Episodes seed",
            "The same seed gives the same episodes",
            value=1,
            bounds=(0, MAX_SEED),
            whole=True,
            digits=3,
        )
        self.kind = Choice("Kind of return", [("Discounted", True), ("Plain total", False)]).on_choice(
            lambda _: self._show()
        )
        self.bars = Chart(
            lab,
            "Histogram of returns",
            "Press Run to sample episodes from the world's starts, under the chosen policy.",
        )
        self.bars.setCursor(Qt.CursorShape.PointingHandCursor)
        self.bars.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bars.pointed.connect(self._replay)
        self.bars.nudged.connect(lambda side: self._replay(side * 1e30))
        self.mean = Chart(lab, "Running mean")
        self.table = Table("Sampled and exact figures")
        self.table.hide()
        controls = row(self.run, self.count, label("episodes, seed", "muted"), self.seed, self.kind, self.job, STRETCH)
        self.setLayout(
            column(controls, self.message, row(self.bars, self.mean, self.table), spacing=3, margins=MARGINS)
        )
        lab.stage.changed.connect(self._supply_visits)

    def start(self, study: Study) -> None:
        mdp, table, count, seed = study.problem.mdp, study.figures.table, self.count.count, self.seed.count

        def work(progress: Progress) -> _Results:
            batch = sample_batch(mdp, table, count, seed, part(progress, 0, 0.7))
            exact = fates_within_limit(mdp, table, part(progress, 0.7, 1))
            samples = {True: batch.returns, False: batch.totals}
            summaries = {kind: _Summary(histogram(returns), running_mean(returns)) for kind, returns in samples.items()}
            return _Results(study, seed, batch, exact, summaries)

        self.lane.submit(work, self._take)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The type is larger on a projector."""
        self.table.setFixedWidth(19 * self.table.fontInfo().pixelSize() + 20)
        super().resizeEvent(event)

    def clear(self) -> None:
        self.results = None
        self.table.hide()
        for chart in (self.bars, self.mean):
            chart.show_plot(None)

    def outdate(self) -> None:
        self._supply_visits()

    def _take(self, results: _Results) -> None:
        self.results, self.studied = results, results.study
        self._show()
        self._supply_visits()

    def _supply_visits(self) -> None:
        """The Visits overlay needs episodes, so it runs them itself, and again whenever the world changes."""
        stage = self.lab.stage
        fresh = self.results and not self.outdated
        if (self._visited is not self.results) if fresh else stage.visits is not None:
            self._visited = self.results if fresh else None
            batch = self._visited.batch if self._visited else None
            stage.set_visits(None if batch is None else batch.visits / len(batch.returns))
        study = self.lab.live.current
        if Overlay.VISITS in stage.overlays and not fresh and study and study is not self._tried:
            self._tried = study
            self.start(study)

    def _show(self) -> None:
        if not (results := self.results):
            return
        discounted, exact, mdp = self.kind.value, results.exact, results.study.problem.mdp
        name, (bars, band) = ("discounted return" if discounted else "total reward", results.summaries[discounted])
        expected = exact.discounted if discounted else exact.total
        alone = (
            (bars.centres[0] - 20 * bars.width, bars.centres[0] + 20 * bars.width) if len(bars.centres) == 1 else None
        )
        counts = Series("episodes", bars.centres, bars.counts * 1.0, bar_width=bars.width)
        self.bars.show_plot(Plot(name, "episodes", [counts], [Guide("", expected, vertical=True)], x_range=alone))
        settled = band.x >= min(10, band.x[-1])
        reach = np.nanmax(np.abs(band.mean - expected)[settled] + np.nan_to_num(band.margin)[settled]) or 1.0
        mean = Series(f"mean {name}", band.x, band.mean, margin=band.margin)
        guide = Guide(f"exact {short(expected)}", expected)
        self.mean.show_plot(
            Plot(
                "episodes so far", "mean, 95% band", [mean], [guide], True, y_range=(expected - reach, expected + reach)
            )
        )
        self.table.show_texts(("", "sampled", "exact"), _figures(results, float(band.mean[-1]), expected))
        self.table.show()
        cut, value = results.batch.outcomes[TRUNCATED], results.study.solution.start_value or 0.0
        if cut or exact.unfinished > 1e-4:
            unlimited = f"; with none, {short(value)}" if discounted else ""
            self.say(
                f"{cut:,} were cut off at {mdp.max_steps:,} steps. "
                f"The exact value for that limit is {short(expected)}{unlimited}."
            )
        else:
            self.say("Click a bar to replay one of its episodes.")

    def _replay(self, x: float) -> None:
        if self.results and not self.outdated:
            bars = self.results.summaries[self.kind.value].bars
            members = bars.members(float(np.clip(x, bars.centres[0], bars.centres[-1])))
            self.replay_wanted.emit(self.results.seed, int(members[self._clicks % len(members)]))
            self._clicks += 1


def _figures(results: _Results, mean: float, expected: float) -> list[tuple[str, str, str]]:
    batch, exact, count = results.batch, results.exact, len(results.batch.returns)
    chances = {name: (batch.outcomes[name], chance) for name, chance in exact.endings.items()}
    chances |= {
        "cut off": (batch.outcomes[TRUNCATED], exact.unfinished),
        "water": (batch.count(Tag.WATER), exact.water),
    }
    return [
        ("return", short(mean), short(expected)),
        ("steps", short(batch.mean_steps), short(exact.steps)),
        *(
            (name, percent(seen / count), percent(chance))
            for name, (seen, chance) in chances.items()
            if name != "exit" or chance
        ),
    ]
