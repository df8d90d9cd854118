"""Marks students' values, Q tables and policies. docs/homework.md states the rules.

An answer goes through three steps, which know little of each other:

reading      `reading` finds arrays in a file; `fitting` says which entry is for which state
judging      `judging` compares them with the exact answer, within `tolerance` and `rounding`
diagnosing   `diagnosing` names the cause of a wrong one: one of the `mistakes`, other `discounts` or other `sweeps`

`handins` gets the files from folders and zips, `choosing` and `marker` decide what was meant, and `verdicts` makes
the mark.
"""

from .handins import HandIn, hand_ins
from .headings import AnswerKind
from .mark import Mark
from .marker import Marker
from .names import action_order
from .policies import policy_from
from .verdicts import Rules

__all__ = ["AnswerKind", "HandIn", "Mark", "Marker", "Rules", "action_order", "hand_ins", "policy_from"]
