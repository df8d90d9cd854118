"""The choice of a learner, and a field for each of its settings. All of them come from the registry."""

from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from ...model.learning import Algorithm, Settings, all_algorithms, all_settings
from ...model.view.settings import LearnSettings
from ..view_state import ViewPart
from ..widgets.basics import Choice, label, row
from ..widgets.number_field import NumberField


class LearnerFields(QWidget):
    def __init__(self, view: ViewPart[LearnSettings]) -> None:
        super().__init__()
        self._view = view
        predicting = ", ".join(algorithm.label for algorithm in all_algorithms() if algorithm.predicts)
        self.algorithm = Choice(
            "Learner",
            [(algorithm.label, algorithm) for algorithm in all_algorithms()],
            f"These predict the chosen policy's values: {predicting}. The others learn a policy.",
        ).on_choice(self._choose)
        layout = row(self.algorithm, spacing=4)
        self.fields: dict[str, NumberField] = {}
        self._labels: dict[str, QLabel] = {}
        for setting in all_settings():
            take = partial(self._set, setting.name)
            field = self.fields[setting.name] = NumberField(
                f"Learning {setting.name}",
                setting.meaning[0].upper() + setting.meaning[1:],
                take,
                bounds=setting.bounds,
                whole=setting.whole,
                digits=setting.digits,
                cleared=take if setting.default is None else None,
            )
            field.setPlaceholderText("auto" if setting.default is None else "")
            self._labels[setting.name] = label(setting.symbol, "muted")
            layout.addLayout(row(4, self._labels[setting.name], field, spacing=3))
        layout.addStretch(1)
        self.setLayout(layout)
        view.watch(self._show, "learner")
        self._show()

    def _choose(self, algorithm: Algorithm) -> None:
        """The settings that both learners have carry over."""
        values = self._view.value.learner.values
        kept = {setting.name: values.get(setting.name) for setting in algorithm.accepted_settings}
        self._view.change(learner=Settings(algorithm, **kept), updates=0, shows_trained=False)

    def _set(self, name: str, number: float | None = None) -> None:
        learner = self._view.value.learner
        self._view.change(
            learner=Settings(learner.algorithm, **{**learner.values, name: number}), updates=0, shows_trained=False
        )

    def _show(self) -> None:
        learner = self._view.value.learner
        self.algorithm.choose(learner.algorithm)
        for name, field in self.fields.items():
            field.show_number(learner.values.get(name))
            field.setEnabled(learner.algorithm.uses(name))
            for widget in (field, self._labels[name]):
                widget.setVisible(name in learner.values)
