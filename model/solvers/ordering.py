"""An order to eliminate states in that keeps the equations sparse: nested dissection (George, 1973)."""

import numpy as np

from ..basics.arrays import Ints
from ..basics.jit import kernel
from .system import System

_SMALL = 8  # parts of this size are not split
_HUB = 64  # a state with more neighbours, such as `restart`, would join all parts, and so goes last
_PLACED = -1


def elimination_order(system: System) -> Ints:
    """All states: those that do not act, then the rest with each separator after the parts that it splits."""
    from scipy.sparse import csr_array

    bounds = system.first[system.pairs].astype(np.int32)
    links = csr_array((system.acting[system.target], system.target.astype(np.int32), bounds), (system.size,) * 2)
    links.sum_duplicates()
    both_ways = csr_array(links + links.T)
    hub = system.acting & (np.diff(both_ways.indptr) > _HUB)
    plain = system.acting & ~hub
    order = np.flatnonzero(plain).astype(np.int32)
    part = np.where(plain, 0, _PLACED).astype(np.int32)
    level, queue, pending = (np.empty(system.size + 1, np.int32) for _ in range(3))
    _dissect(both_ways.indptr, both_ways.indices, order, part, level, queue, pending)
    return np.concatenate([np.flatnonzero(~system.acting), order, np.flatnonzero(hub)])


@kernel
def _search(
    bounds: Ints, linked: Ints, root: int, part: Ints, old: int, new: int, level: Ints, queue: Ints, at: int
) -> int:
    """Move what `root` reaches from part `old` to `new`, listing it by level in `queue` from `at`."""
    queue[at], part[root], level[root] = root, new, 0
    count = at + 1
    while at < count:
        state = queue[at]
        at += 1
        for link in range(bounds[state], bounds[state + 1]):
            other = linked[link]
            if part[other] == old:
                queue[count], part[other], level[other] = other, new, level[state] + 1
                count += 1
    return count


@kernel
def _dissect(bounds: Ints, linked: Ints, order: Ints, part: Ints, level: Ints, queue: Ints, ends: Ints) -> None:
    """Split `order` in place, left to right. `ends[i]` is where the unsplit run that begins at i ends."""
    begin, label, ends[0] = 0, 0, len(order)
    while begin < len(order):
        end = ends[begin]
        old = part[order[begin]]
        if end - begin <= _SMALL or old == _PLACED:
            begin = end
            continue
        # A run is listed by level from an earlier search, so its last state is at one extreme.
        label += 1
        count = _search(bounds, linked, order[end - 1], part, old, label, level, queue, begin)
        if count < end:  # it falls apart by itself
            ends[begin] = count
            for index in range(begin, end):
                if part[order[index]] == old:
                    label += 1
                    piece = count
                    count = _search(bounds, linked, order[index], part, old, label, level, queue, piece)
                    ends[piece] = count
            for index in range(begin, end):
                order[index] = queue[index]
            continue
        # The separator is the smallest level near the middle.
        cut_begin, cut_end, index = begin, end, begin
        while index < end:
            level_begin = index
            while index < end and level[queue[index]] == level[queue[level_begin]]:
                index += 1
            central = 3 * (index - begin) > end - begin and 3 * (end - level_begin) > end - begin
            if central and index - level_begin < cut_end - cut_begin:
                cut_begin, cut_end = level_begin, index
        width = cut_end - cut_begin
        for index in range(begin, end):
            if index < cut_begin:
                order[index] = queue[index]
            elif index < cut_end:
                order[end - cut_end + index], part[queue[index]] = queue[index], _PLACED
            else:
                order[index - width], part[queue[index]] = queue[index], label + 1
        label += 1
        ends[begin] = cut_begin
        ends[cut_begin] = end - width
        ends[end - width] = end
