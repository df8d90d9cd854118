"""Every learner, found in the modules of `algorithms`. Finding them does not import numba."""

import importlib
import pkgutil
from functools import cache

from ..basics.errors import InputError
from ..basics.numbers import quoted
from . import algorithms
from .algorithm import Algorithm
from .algorithms.q_learning import Q_LEARNING
from .setting import COMMON, Setting

DEFAULT_ALGORITHM = Q_LEARNING.name


@cache
def all_algorithms() -> tuple[Algorithm, ...]:
    """In the order of the book."""
    found: set[Algorithm] = set()
    for listed in pkgutil.iter_modules(algorithms.__path__, f"{algorithms.__name__}."):
        module = importlib.import_module(listed.name)
        found.update(value for value in vars(module).values() if isinstance(value, Algorithm))
    return tuple(sorted(found, key=lambda algorithm: (algorithm.section, algorithm.name)))


def algorithm_named(name: str) -> Algorithm:
    if name == DEFAULT_ALGORITHM:  # every view has it, and need not wait for the others to load
        return Q_LEARNING
    for algorithm in all_algorithms():
        if algorithm.name == name:
            return algorithm
    names = ", ".join(algorithm.name for algorithm in all_algorithms())
    raise InputError(f"there is no algorithm {quoted(name)}; choose from {names}")


def all_settings() -> tuple[Setting, ...]:
    """The common ones, then the learners' own. Learners that use one name share its option and its field."""
    by_name: dict[str, Setting] = {setting.name: setting for setting in COMMON}
    for algorithm in all_algorithms():
        for setting in algorithm.accepted_settings:
            by_name.setdefault(setting.name, setting)
    return tuple(by_name.values())
