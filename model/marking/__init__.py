"""Marks students' values, Q tables and policies. docs/marking.md states the rules.

An answer goes through three steps, which know little of each other:

reading      `reading` finds arrays in a file; `fitting` says which entry is for which state
judging      `judging` compares them with the exact answer, within `tolerance` and `rounding`
diagnosing   `diagnosing` names the cause of a wrong one: one of the `mistakes`, other `discounts` or other `sweeps`

`forgetting` has the mistakes about coins, doors and the horizon.
`screening` rules out most causes before they are solved for. `few` marks single numbers, for an assignment.
`as_given` reads figures that are only to be shown, and `bellman` tests numbers by one backup.

`handins` gets the files from folders and zips, `collection` picks out a file's answers, `choosing` and `marker` decide
what was meant, and `verdicts` makes the mark. Start reading at `Marker.mark`. A file's content takes these forms:

Block     an array of cells as the file has it, with the heading above it
Answer    a block's entries for this world, one row for each place
Reading   the answers that a block holds if it is taken in one way: a table may hold both values and a policy
Part      one stretch of a file, with all its readings
Attempt   an answer by state, once it is settled whether it is values, a Q table or a policy
Finding   which states of an attempt are wrong
Mark      the verdict and the remark

A place is a cell of a grid, walls included, or a state of a world that is given as a table. A world that remembers
has many states for each place, and a grid speaks of one of them. A choosing state is one where the agent picks an
action, so no wall, goal or hole.
"""

from .handins import HandIn, hand_ins
from .headings import AnswerKind
from .mark import Mark
from .marker import Marker
from .names import action_order
from .policies import policy_from
from .verdicts import Rules

__all__ = ["AnswerKind", "HandIn", "Mark", "Marker", "Rules", "action_order", "hand_ins", "policy_from"]
