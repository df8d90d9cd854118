"""What a tab asks to have shown. A tab returns one of these, and changes nothing outside itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..analysis.figures import Figures
from ..analysis.study import Study
from ..analysis.sweep import Sweep
from ..basics.arrays import Bools, Floats
from ..learning import Training
from ..picture.crowd.moment import CrowdMoment
from ..picture.scene import Marks, Overlay, Playhead
from ..sampling import Batch
from ..solvers.stepping import Frame
from ..world import AnyWorld


@dataclass(frozen=True, eq=False)
class Preview:
    """Figures in place of the exact ones, such as those after three sweeps."""

    figures: Figures
    caption: str
    marks: Marks = field(default_factory=Marks)
    overlays: Overlay | None = None  # those that suit the figures, in place of the user's
    hint: Callable[[int], str] | None = None  # what the inspector says of a state
    is_followed: bool = False  # the study is of these figures' policy, so its visits and its loss go with them
    lies_over: bool = False  # they are drawn on the world as it is now, which may have been painted on since
    in_focus: int | None = None  # the state whose layer is on show, if not that which `marks` has as current


@dataclass(frozen=True, eq=False)
class Findings:
    """A tab's results, for a caption to quote. Hidden answers are taken out of them later."""

    batch: Batch | None = None
    frame: Frame | None = None
    sweep: Sweep | None = None
    trainings: Sequence[Training] | None = None
    are_outdated: bool = False  # the world has changed since


@dataclass(frozen=True, eq=False)
class Showing:
    preview: Preview | None = None
    playhead: Playhead | None = None  # the agent, in an episode
    design_a: Study | None = None  # drawn beside the world
    lit: Bools | None = None  # states to point out
    lit_in_a: Bools | None = None  # and those of design A, which may have others
    visits: Floats | None = None  # the mean for an episode, by state
    crowd: CrowdMoment | None = None
    findings: Findings = field(default_factory=Findings)
    awaits_preview: bool = False  # one is being worked out

    def fitted_to(self, world: AnyWorld) -> "Showing":
        """Without what belongs to other states than the world has now, as after it has been resized."""
        preview, playhead = self.preview, self.playhead
        if preview and not preview.figures.problem.world.same_states(world):
            preview = None
        if playhead and not playhead.problem.world.same_states(world):
            playhead = None
        crowd = self.crowd if self.crowd and self.crowd.problem.world.same_states(world) else None
        return replace(self, preview=preview, playhead=playhead, crowd=crowd)

    def differs_only_in_what_moves(self, other: "Showing") -> bool:
        return (
            self.preview is other.preview
            and (self.preview is not None or self.awaits_preview == other.awaits_preview)
            and self.design_a is other.design_a
            and self.lit is other.lit
            and self.visits is other.visits
            and (self.crowd and self.crowd.shows_chances) == (other.crowd and other.crowd.shows_chances)
        )
