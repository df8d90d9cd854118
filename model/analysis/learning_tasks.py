"""Set a learner to work on a solved world, and put its updates into words."""

import numpy as np

from ..basics.numbers import factor, short, subscript
from ..learning import Algorithm, Settings, Task, Update
from ..mdp import Problem
from .study import Study


def task_for(study: Study, algorithm: Algorithm) -> Task:
    """Prediction is of the study's policy. The error counts finite figures of the states that can be reached."""
    problem, counted = study.problem, study.reach.reachable & study.problem.mdp.acting
    if algorithm.learns_q:
        truth = np.where(counted[:, None], study.optimum.q, np.nan)
    elif algorithm.predicts:
        truth = np.where(study.reach.visited & counted, study.figures.values, np.nan)
    else:
        truth = np.where(counted, study.optimum.values, np.nan)
    features = problem.states.features() if algorithm is Algorithm.REINFORCE_LINEAR else None
    return Task(problem.mdp, study.figures.table, features, np.where(np.isfinite(truth), truth, np.nan))


def equation(problem: Problem, settings: Settings, update: Update) -> tuple[str, str]:
    """The update in symbols, and in its own numbers."""
    algorithm, state, action = settings.algorithm, problem.states.name(update.state), problem.mdp.actions[update.action]
    rate = settings.alpha or 0
    reward, old, onward, new = (short(number) for number in update[-4:])
    alpha, gamma, t = short(rate), short(problem.mdp.gamma, 12), subscript(update.step)
    minus_old, onward = f"− {factor(old)}", factor(onward)
    if algorithm is Algorithm.MONTE_CARLO:
        return f"V(s) ← V(s) + α [G{t} − V(s)]", f"V{_of(state)} ← {old} + {alpha} [{reward} {minus_old}] = {new}"
    if not (algorithm.learns_q or algorithm.predicts):
        stride = short(rate * problem.mdp.gamma**update.step * update.reward)
        factors = f"{alpha} · {short(problem.mdp.gamma**update.step)} · {factor(reward)}"
        return (
            f"θ ← θ + α γᵗ G{t} ∇ ln π(a | s)",
            f"θ ← θ + {factors} ∇ = θ + {stride} ∇, so π({action} | {state}) goes from {old} to {new}",
        )
    ahead = {Algorithm.TD: "V(s′)", Algorithm.SARSA: "Q(s′, a′)", Algorithm.Q_LEARNING: "max Q(s′, ·)"}[algorithm]
    symbol, named = ("Q(s, a)", f"Q({state}, {action})") if algorithm.learns_q else ("V(s)", f"V{_of(state)}")
    return (
        f"{symbol} ← {symbol} + α [r + γ {ahead} − {symbol}]",
        f"{named} ← {old} + {alpha} [{reward} + {gamma} · {onward} {minus_old}] = {new}",
    )


def _of(name: str) -> str:
    return name if name.startswith("(") else f"({name})"
