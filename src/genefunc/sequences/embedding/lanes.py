"""A row of 32 floats that numba keeps in the processor's vector registers.

The compiler splits it into whatever registers the processor has, so no code here is particular
to one. Left to find the vectors itself, it keeps a matrix product's sums in memory.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core.cgutils import get_item_pointer
from numba.extending import intrinsic, models, overload, register_model

LANES = 32
CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


@njit(cache=True)
def empty_rows(count: int) -> np.ndarray:
    """Rows that start on a cache line, since one that straddles two takes twice as long to read."""
    space = np.empty(count * LANES + CACHE_LINE, np.float32)
    start = -np.int64(space.ctypes.data) % CACHE_LINE // space.itemsize
    return space[start : start + count * LANES].reshape(count, LANES)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    first = get_item_pointer(context, builder, kind, array, [arguments[1], arguments[1].type(0)])
    return builder.bitcast(first, _FLOATS.as_pointer())


def _load(_: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(rows, types.intp), emit


def _store(_: Any, rows: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.none(rows, types.intp, _lanes), emit


def _operation(emit: Callable[..., Any], *kinds: Any) -> Any:
    signature = _lanes(*kinds), lambda context, builder, _, arguments: emit(builder, *arguments)
    if len(kinds) == 1:
        return intrinsic(lambda _, x: signature)
    return intrinsic(lambda _, x, y: signature)


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _shifted(builder: Any, x: Any, y: Any) -> Any:
    shift = builder.shl(builder.bitcast(y, _INTEGERS), _INTEGERS(23))
    return builder.bitcast(builder.add(builder.bitcast(x, _INTEGERS), shift), _FLOATS)


def _overload(symbol: Any, instruction: str) -> None:
    # "contract" lets a product and a sum become one instruction, and allows no other change.
    apply = _operation(
        lambda builder, x, y: getattr(builder, instruction)(x, y, flags=["contract"]),
        *(_lanes, _lanes),
    )
    overload(symbol)(lambda x, y: (lambda x, y: apply(x, y)) if x == y == _lanes else None)


load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
spread = _operation(_spread, types.float32)
larger = _operation(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y), _lanes, _lanes)
_add_to_exponent = _operation(_shifted, _lanes, _lanes)
_overload(operator.add, "fadd")
_overload(operator.sub, "fsub")
_overload(operator.mul, "fmul")


@njit(cache=True)
def two_to_the(x: Any) -> Any:
    """For x up to 0, to a relative error of 4e-6. Below -60 it is taken as 2^-60."""
    x = larger(x, spread(-60.0))
    # Adding this rounds x to a whole number, and leaves that number in the lowest bits.
    rounder = spread(1.5 * 2**23)
    whole = x + rounder
    rest = x - (whole - rounder)
    power = spread(0.05591786) + rest * spread(0.00957010)
    power = spread(0.24024745) + rest * power
    power = spread(0.69312181) + rest * power
    return _add_to_exponent(spread(0.99999926) + rest * power, whole)
