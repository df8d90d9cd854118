"""The limits that files, the editor and Python all keep to."""

import math

from ..basics.errors import InputError

MAX_SIDE = 1000
MAX_ENTRIES = 250_000
MAX_POLICIES = 1000
MAX_REWARD = 1e12
MAX_BOXES = 50
MAX_COINS = 1000
MAX_PRODUCT_STATES = 1_000_000
MAX_PRODUCT_OUTCOMES = 50_000_000
MAX_STEPS = 1_000_000_000


def check_reward(place: str, reward: float) -> None:
    if math.isnan(reward):
        raise InputError(f"{place} is NaN, not a number")
    if abs(reward) > MAX_REWARD:
        raise InputError(f"{place} is {reward:g}, past the limit of 1e12 in size")


def check_size(rows: int, columns: int) -> None:
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise InputError(f"map is {rows} × {columns}; it must be from 1 × 1 to the limit of {MAX_SIDE} × {MAX_SIDE}")


def check_entries(place: str, count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"{place} has {count:,} entries, past the limit of {MAX_ENTRIES:,}")
