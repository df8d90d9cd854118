"""An order to eliminate states in that keeps the equations sparse.

The strongly connected components are solved one after another, each after those that it leads to, and within each the
order is by nested dissection (George, 1973). A few states, a separator, cut the graph in two. Eliminating one half then
never touches the other, so the halves go first and the separator last; and each half is cut in the same way. The states
at one distance from a far corner, a level of a breadth-first search, make a good separator.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.jit import kernel
from .graph import strong_components
from .sparse_model import SparseModel

_SMALL = 8  # parts of this size are not split
_HUB = 64  # a state with more neighbours, such as `restart`, would join all parts, and so goes last
_PLACED = -1  # in place of a part: the state's place in the order is final


class _Dissection(NamedTuple):
    first_neighbour: Ints  # the neighbours of state s are those from here up to the next state's first
    neighbours: Ints
    part: Ints  # by state: the label of the part that it is in
    level: Ints  # by state: its distance from the root of the latest search
    queue: Ints  # the states as searches find them


class Ordering(NamedTuple):
    """A state's row is its place in the order, and a block is the rows of one component."""

    states: Ints  # by row
    block_bounds: Ints  # where each block begins, and where the last one ends
    work: Floats  # by block: roughly, the multiplications that eliminating it takes


def elimination_order(chain: SparseModel) -> Ordering:
    component, _ = strong_components(chain, chain.offered)
    first_neighbour, neighbours = _neighbours(chain)
    is_hub = np.diff(first_neighbour) > _HUB
    states = np.argsort(2 * component + is_hub, kind="stable").astype(np.int32)
    sizes, hubs = np.bincount(component), np.bincount(component, is_hub).astype(np.int64)
    bounds = np.append(0, sizes.cumsum())

    # Each block is a run of ordinary states, to be split, and then a run of hubs.
    level, queue, ends = (np.empty(chain.size + 1, np.int32) for _ in range(3))
    ends[bounds[:-1]] = bounds[1:] - hubs
    ends[(bounds[1:] - hubs)[hubs > 0]] = bounds[1:][hubs > 0]
    part, widths = np.where(is_hub, _PLACED, component).astype(np.int32), np.zeros(chain.size)
    _dissect(_Dissection(first_neighbour, neighbours, part, level, queue), states, ends, widths)
    # The states of a separator all come to lead to each other, and so may the hubs.
    return Ordering(states, bounds, np.add.reduceat(widths**2, bounds[:-1]) + hubs.astype(np.float64) ** 3)


def _neighbours(chain: SparseModel) -> tuple[Ints, Ints]:
    """As `_Dissection` has them. Loading scipy for this would take longer than solving a small world."""
    sources, targets = np.arange(chain.size).repeat(np.diff(chain.first_outcome)), chain.target.astype(np.int64)
    edges = np.sort(np.concatenate([sources << 32 | targets, targets << 32 | sources]))
    edges = edges[np.diff(edges, prepend=-1) > 0]
    return edges.searchsorted(np.arange(chain.size + 1) << 32).astype(np.int32), edges.astype(np.int32)


@kernel
def _search(dissection: _Dissection, root: int, new: int, at: int) -> int:
    """Move all that `root` reaches in its part to part `new`. Queue them by level from `at`, and return the end."""
    first_neighbour, neighbours, part, level, queue = dissection
    old = part[root]
    queue[at], part[root], level[root] = root, new, 0
    count = at + 1
    while at < count:
        state = queue[at]
        at += 1
        for edge in range(first_neighbour[state], first_neighbour[state + 1]):
            other = neighbours[edge]
            if part[other] == old:
                queue[count], part[other], level[other] = other, new, level[state] + 1
                count += 1
    return count


@kernel
def _dissect(dissection: _Dissection, order: Ints, ends: Ints, widths: Floats) -> None:
    """Split `order` in place, left to right. `ends[i]` is where the unsplit run that begins at i ends.

    Each row of a separator gets that separator's size in `widths`.
    """
    _, _, part, level, queue = dissection
    begin, label = 0, len(order)  # above the labels that the parts have so far
    while begin < len(order):
        end = ends[begin]
        old = part[order[begin]]
        if end - begin <= _SMALL or old == _PLACED:
            begin = end
            continue
        # A run is listed by level from an earlier search, so its last state is at one extreme.
        label += 1
        count = _search(dissection, order[end - 1], label, begin)
        if count < end:  # the part is not connected, so its pieces need no separator
            ends[begin] = count
            for index in range(begin, end):
                if part[order[index]] == old:
                    label += 1
                    piece = count
                    count = _search(dissection, order[index], label, piece)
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
        # Lay out the near half, the far half and then the separator.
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
        widths[end - width : end] = width
