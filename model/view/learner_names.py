"""What a chart's legend calls each of its learners."""

from collections.abc import Sequence

from ..basics.numbers import short
from ..learning import Settings


def name_among(own: Settings, learners: Sequence[Settings], by_length: bool = False) -> str:
    """The algorithm's, with the settings that tell it from others of the same.

    With `by_length`, where the learners' runs differ in length, each is named by that and not by how many there are.
    """
    alike = [other for other in learners if other.label == own.label]
    has_length = by_length and len({other.duration for other in learners}) > 1
    settings = [each for each in own.algorithm.accepted_settings if own.algorithm.uses(each.name)]
    if has_length:
        alike = [other for other in alike if other.duration == own.duration]
    apart = [
        f"{setting.symbol_for(own.algorithm.learns_q)} {short(own.values[setting.name], 7)}"
        for setting in settings
        if len({other.values[setting.name] for other in alike}) > 1
    ]
    starts = list(dict.fromkeys(other.preferences for other in alike))
    if len(starts) > 1:
        apart.append(f"start {starts.index(own.preferences) + 1}")
    return ", ".join([own.label, *apart, *([str(own.duration)] if has_length else [])])
