"""The backup of a state with four actions and four neighbours, in the processor's vector instructions.

Numba does not vectorise so short a sum by itself, and this one is most of the time that a large grid takes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..basics.arrays import Floats

_FOUR_FLOATS = ir.VectorType(ir.DoubleType(), 4)
_FLAGS = ("contract", "nnan", "nsz")  # as for a `fused_kernel`


def aligned_rows(count: int, length: int) -> Floats:
    """Zeros that begin at a multiple of 32 bytes, so that no four of them straddle two lines of the cache."""
    room = np.zeros(count * length + 4)
    skipped = -room.ctypes.data % 32 // room.itemsize
    return room[skipped : skipped + count * length].reshape(count, length)


def _lanes(*numbers: int) -> Any:
    return ir.Constant(ir.VectorType(ir.IntType(32), 4), list(numbers))


@intrinsic  # type: ignore[untyped-decorator]
def highest_q(typing_context: Any, table: Any, start: Any, next_values: Any) -> Any:
    """For a kernel to call. With row = table[start:], it is the highest, for an action a from 0 to 3, of

    row[16 + a] + Σ row[4n + a] · next_values[n], summed over the four neighbours n.
    """

    def write_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table, start, next_values = arguments
        row = builder.gep(context.make_array(signature.args[0])(context, builder, table).data, [start])

        def four_from(index: int) -> Any:
            address = builder.gep(row, [ir.IntType(32)(index)])
            return builder.load(builder.bitcast(address, _FOUR_FLOATS.as_pointer()), align=8)

        q = four_from(16)
        for neighbour in range(4):
            value = builder.extract_value(next_values, neighbour)
            in_first_lane = builder.insert_element(_FOUR_FLOATS(ir.Undefined), value, ir.IntType(32)(0))
            in_every_lane = builder.shuffle_vector(in_first_lane, in_first_lane, _lanes(0, 0, 0, 0))
            q = builder.fadd(q, builder.fmul(four_from(4 * neighbour), in_every_lane, flags=_FLAGS), flags=_FLAGS)
        for swapped in (_lanes(2, 3, 0, 1), _lanes(1, 0, 3, 2)):
            other = builder.shuffle_vector(q, q, swapped)
            q = builder.select(builder.fcmp_ordered(">", q, other), q, other)
        return builder.extract_element(q, ir.IntType(32)(0))

    return types.float64(table, types.int64, next_values), write_code
