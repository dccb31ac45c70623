"""Arithmetic on eight numbers at once, for kernels whose inner loops are too short for Numba to vectorize.

Places count through a contiguous array as if it were flat. Nothing is checked, so arrays need `LANES` of spare room.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

LANES = 8


def _lanes(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [place])
    return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    vector = ir.Constant(ir.VectorType(value.type, LANES), None)
    for lane in range(LANES):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


@intrinsic  # type: ignore[untyped-decorator]
def add_scaled(_: Any, sums: Any, place: Any, values: Any, start: Any, scale: Any) -> Any:
    """`sums[place:][:LANES] += values[start:][:LANES] * scale`, in float32. `values` are float32 or int8."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        target = _lanes(context, builder, sums, *given[:2])
        added = builder.load(_lanes(context, builder, values, *given[2:4]), align=1)
        factor = _repeated(builder, given[4])
        added = builder.sitofp(added, factor.type) if values.dtype == numba.int8 else added
        # Flags of their own keep the two steps from being fused, so the result is the same on every processor.
        added = builder.fmul(added, factor, flags=["nsz"])
        builder.store(builder.fadd(builder.load(target, align=1), added, flags=["nsz"]), target, align=1)

    return numba.void(sums, numba.int64, values, numba.int64, numba.float32), build


@intrinsic  # type: ignore[untyped-decorator]
def put_slots(_: Any, slots: Any, place: Any, left: Any, i: Any, right: Any, j: Any, salt: Any, shift: Any) -> Any:
    """`slots[place:][:LANES] = (left[i:][:LANES] + right[j:][:LANES] + salt) >> shift`, from uint64 to uint32."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        keys = _repeated(builder, given[6])
        for kind, where in (left, given[2:4]), (right, given[4:6]):
            keys = builder.add(keys, builder.load(_lanes(context, builder, kind, *where), align=1))
        found = builder.trunc(builder.lshr(keys, _repeated(builder, given[7])), ir.VectorType(ir.IntType(32), LANES))
        builder.store(found, _lanes(context, builder, slots, *given[:2]), align=1)

    index = numba.int64
    return numba.void(slots, index, left, index, right, index, numba.uint64, numba.uint64), build
