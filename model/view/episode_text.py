"""An episode in words."""

from dataclasses import dataclass

from ..analysis.study import Study
from ..basics.notation import Notation
from ..basics.numbers import short, subscript
from ..mdp import Problem
from ..mdp.movement import action_sign, narrate
from ..picture.scene import Playhead
from ..sampling import TRUNCATED, Episode
from ..world import EXIT
from .episode import MOST_PLAYED_STEPS, Known, return_equation
from .hiding import has_values_off
from .view import View

NO_START = "There is nowhere to start."
STEP_ON = "Step on for the returns"


def goes_on(episode: Episode) -> bool:
    """Whether the window has only its beginning, so that its returns are unknown."""
    return episode.ending is None and len(episode) == MOST_PLAYED_STEPS


def how_to_drive(problem: Problem) -> str:
    sentences, is_on_a_grid = ["Drive with the arrow keys."], problem.world.place_noun == "cell"
    if is_on_a_grid and "up-left" in problem.mdp.actions:
        sentences.append("Home, End, Page Up and Page Down go diagonally.")
    if is_on_a_grid and EXIT in problem.mdp.actions:
        sentences.append("Enter exits.")
    return " ".join(sentences)


def _holding(head: Playhead) -> str:
    """What follows the place where an episode starts."""
    states = head.problem.states
    words = states.layer(head.state).in_words(head.problem.world)
    return f", with {words}" if words else ""


def choice_in_words(head: Playhead, notation: Notation) -> str:
    action = action_sign(head.problem, head.problem.mdp.actions[head.episode.actions[head.step]], notation)
    return f"t = {head.step}: chooses {action}. What may come of it?"


def step_in_words(head: Playhead, notation: Notation) -> str:
    episode, t = head.episode, head.step - 1
    story = f"t = {t}: {narrate(head.problem, int(episode.actions[t]), episode.outcome(t), notation)}."
    if head.step == len(episode) and goes_on(episode):
        return f"{story} The window plays no further, though the episode goes on."
    if head.step == len(episode) and episode.ending == TRUNCATED:
        return f"{story} Cut off at the step limit, which is not an ending."
    return story


def sums_in_words(head: Playhead, notation: Notation) -> str:
    episode, step = head.episode, head.step
    if step == 0:
        return ""
    sums = f"sum {short(episode.totals[step])} · discounted sum {notation.value(episode.returns[step])}"
    return f"reward {short(episode.rewards[step - 1])} · {sums}"


def working_in_words(episode: Episode, t: int) -> str:
    """What to say beside the equation of G_t."""
    if t == 0:
        return "The return of the episode"
    if t < len(episode) - 1:
        return "Working backwards"
    why = "Nothing after the cut is counted" if episode.ending == TRUNCATED else "Nothing follows the end"
    return f"{why}, so G{subscript(t + 1)} = 0"


@dataclass(frozen=True)
class Telling:
    """What the Rollout tab says of the moment at which an episode stands."""

    head: Playhead
    view: View
    is_playing: bool = False

    @property
    def known(self) -> Known:
        return Known.at(self.head, self.view.rollout.see_ahead, self.view.hidden)

    @property
    def story(self) -> str:
        head, settings, notation = self.head, self.view.rollout, self.view.notation
        if head.working_on is not None:
            return return_equation(head.episode, head.working_on, notation)
        if head.choosing:
            return choice_in_words(head, notation)
        if head.step:
            return step_in_words(head, notation)
        if settings.driven is not None:
            return how_to_drive(head.problem)
        which = f"Episode {settings.episode + 1:,} of this seed" if settings.episode else "The episode"
        return f"{which} starts at {head.problem.mention_place(head.state)[:44]}{_holding(head)}."

    def note(self, study: Study | None) -> str:
        head, notation = self.head, self.view.notation
        episode, t = head.episode, head.working_on
        if self.view.rollout.driven is not None and (t == 0 or not episode.ending):
            return self._driver_verdict(study) if study and study.problem.mdp is head.problem.mdp else ""
        if t is not None:
            return working_in_words(episode, t)
        if head.step and not head.choosing and len(episode) - head.step < self.known.returns:
            return return_equation(episode, head.step - 1, notation)
        if head.at_end and head.step and episode.ending:
            return "Now the returns, from the end backwards" if self.is_playing else STEP_ON
        return sums_in_words(head, notation)

    def _driver_verdict(self, study: Study) -> str:
        head, value = self.head, self.view.notation.value
        episode = head.episode
        yours = "Your G₀ is" if episode.ending else "Discounted sum so far"
        yours += f" {value(episode.returns[head.step])}"
        if has_values_off(self.view):
            return yours
        best = "?" if self.view.hidden else value(study.optimum.values[episode.states[0]])
        return f"{yours} · the optimal policy expects {best}"
