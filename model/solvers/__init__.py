"""Solvers for any finite MDP. `solve_mdp` is the way in, and docs/solving.md says what it promises.

Start with the algorithms of Sutton and Barto's chapter 4:

    stepping          value iteration, policy evaluation and policy iteration, to be watched a backup at a time
    horizon           the Bellman backup that they use, and the values with k steps to go
    replay            remembers their passes, so that one can step back

The exact solver has the same ideas, arranged to be fast and to be right even at γ = 1. From the top down:

    exact             the plan: sweep, and if that cannot be shown to be accurate, use policy iteration
    certificates      bounds on the error of values; it refuses values that are not accurate enough
    fast_sweeps       value iteration in place, in the order of `sweep_layout`; `four_at_once` is its innermost sum
    span_sweeps       value iteration that jumps to its limit, for models in which all states are near each other
    backups           Q from values, with the Bellman residual and the rule for ties
    optimal_policy    gives policy iteration a good start, and picks among the policies that tie at the end
    look_ahead        finds that start on a large grid, by sweeps and evaluations in turn
    policy_iteration  improves gain, then bias
    long_shots        finds the improvements that are too small to see, but can be tried for ever
    gain_bounds       checks that no loop earns more a step than the policy found
    best_loops        finds the best gain with a slight discount, where the bias is too large to go by
    free_loops        merges the states that reach each other at no reward
    routes            breaks ties by the shortest route to an ending
    chain             the exact value of one policy: its recurrent classes, gain and bias
    elimination       Gaussian elimination without subtraction; `ordering` keeps it sparse
    iteration         a Krylov method, for the parts of a chain that elimination would fill in
    graph             reachability, strongly connected components and end components
    sparse_model      the MDP as a list of state-action pairs, which is what these all read

Four loops make Bellman backups, each with arithmetic of its own: that of `horizon` sums p · (r + γv) as one does by
hand, that of `fast_sweeps` solves for self-loops, that of `span_sweeps` measures the changes, and that of `backups`
tracks rounding error.

Most of these modules load numba, so they are imported on first use.
"""

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.progress import Progress, unwatched
from ..mdp import MDP
from .result import Loop, Result

__all__ = ["Loop", "Result", "solve_mdp"]


def solve_mdp(
    mdp: MDP,
    table: Floats | None = None,
    sweeps: int | None = None,
    progress: Progress = unwatched,
    guess: Floats | None = None,
) -> Result:
    """The optimal values, or those of the policy `table`; with `sweeps`, the values with so many steps to go.

    A `guess` at the optimal values can save time. The answer keeps the same promise, however poor that is.
    """
    if sweeps is not None:
        from .horizon import after_sweeps

        if sweeps < 0:
            raise InputError(f"sweeps is {sweeps}; it must be 0 or more")
        return after_sweeps(mdp, table, sweeps, progress)
    from .exact import evaluate, optimal

    return optimal(mdp, progress, guess) if table is None else evaluate(mdp, table, progress)
