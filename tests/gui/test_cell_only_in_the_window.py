"""The Learn tab's switch for a learner that sees only its cell."""

import pytest

from ..model.test_cell_only import ERRAND


def test_it_is_offered_only_where_the_world_remembers_and_stands_beside_the_learner_that_sees(teacher):
    teacher.tab("Learn")
    tab = teacher.tabs.learn
    assert tab.learner.cell_only.isHidden()
    teacher.load(ERRAND)
    teacher.tab("Learn")
    for name, value in {"epsilon": 0.5, "episodes": 300, "runs": 3}.items():
        teacher.type(f"Learning {name}", value)
    teacher.click("Train")
    teacher.click("Cell only")
    teacher.click("Train")
    teacher.rest()
    greedy = tab.training.panes.charts[1].plot
    ends = {series.name: series.y[-1] for series in greedy.series}
    assert ends == pytest.approx({"Q-learning": 1, "Q-learning (cell only)": 0})
    assert [guide.at for guide in greedy.guides] == pytest.approx([1])
    assert "Q-learning (cell only)" in tab.showing().preview.caption
    teacher.click("Use policy")
    assert teacher.world.policies[0].arrows[0][1] == "→"
