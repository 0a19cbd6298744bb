"""A numba value that holds one float32 in each of `WIDTH` lanes.

A lane is a bootstrap, a term or a gene. All lanes read the same data, and share each instruction.
numba does not vectorise such loops reliably. A `Lanes` value is a generic LLVM vector, which LLVM
splits into whatever registers the processor has. Outside compiled code it does not exist.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_jitable, register_model

WIDTH = 32
Lanes = Any

# Python calls a `kernel`; only compiled code calls a `step` or an `inlined`. None may allocate:
# counting references to their arrays would cost more than a sparse row does.
_OPTIONS: Any = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_INTERNAL: Any = _OPTIONS | {"no_cpython_wrapper": True}
_INLINED: Any = {"forceinline": True, "_nrt": False}
kernel: Any = njit(cache=True, nogil=True, **_OPTIONS)
step: Any = njit(**_INTERNAL)
inlined: Any = njit(**_INTERNAL | _INLINED)

# Callers do not pass an intrinsic's first argument, which a type checker cannot know.
_intrinsic: Any = intrinsic

_CACHE_LINE = 64
FLOATS_PER_LINE = _CACHE_LINE // 4
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_WHOLE = ir.VectorType(_INT, WIDTH)
_DIGITS = _WHOLE([23] * WIDTH)


@register_jitable
def zero_rows(count: int) -> np.ndarray:
    """Aligned so that no load straddles two cache lines. Compiled code may call this too."""
    memory = np.zeros(count * WIDTH + _CACHE_LINE, np.float32)
    start = -np.int64(memory.ctypes.data) % _CACHE_LINE // memory.itemsize
    return memory[start : start + count * WIDTH].reshape(count, WIDTH)


def table(*shape: int) -> np.ndarray:
    """`zero_rows`, with several axes before that of the lanes."""
    return zero_rows(math.prod(shape)).reshape(*shape, WIDTH)


def by_lanes(function: Callable[[np.ndarray], np.ndarray], matrix: np.ndarray) -> np.ndarray:
    """Join the tables that a function makes of `WIDTH` columns at a time."""
    starts = range(0, matrix.shape[1], WIDTH)
    return np.hstack([function(matrix[:, at : at + WIDTH]) for at in starts])[:, : matrix.shape[1]]


def marked(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.nonzero`, which is ten times as slow on a matrix with few marks."""
    return np.divmod(np.flatnonzero(matrix), matrix.shape[1])


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(order))(order))


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments as vectors, with each number repeated in all lanes."""
    vectors = []
    for value, kind in zip(values, signature.args, strict=True):
        if kind != _LANES:
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
            value = _shuffle(builder, first, [0] * WIDTH)
        vectors.append(value)
    return vectors


def _lanewise(emit: Callable[..., Any], result: Any = _LANES) -> Any:
    """Compile `emit(builder, *vectors)` into a function of lanes and numbers."""

    def typed(*kinds: Any) -> Any:
        return result(*kinds), lambda *call: emit(call[1], *_vectors(*call))

    by_arity = {
        1: lambda typing, a: typed(a),
        2: lambda typing, a, b: typed(a, b),
        4: lambda typing, a, b, c, d: typed(a, b, c, d),
        3: lambda typing, a, b, c: typed(a, b, c),
    }
    return _intrinsic(by_arity[emit.__code__.co_argcount - 1])


def _llvm(builder: Any, name: str, *vectors: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, vectors)


def _where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return _where_less(builder, b, a, a, b)


def _less_bits(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))
    return builder.zext(bits, ir.IntType(64))


def _interleave(builder: Any, a: Any, b: Any, first: int) -> Any:
    order = [first + lane // 2 + lane % 2 * WIDTH for lane in range(WIDTH)]
    return builder.shuffle_vector(a, b, _WHOLE(order))


def _fold(builder: Any, vector: Any, combine: Callable[..., Any]) -> Any:
    while (half := vector.type.count // 2) > 0:
        halves = (_shuffle(builder, vector, list(range(at, at + half))) for at in (0, half))
        vector = combine(builder, *halves)
    return builder.extract_element(vector, _INT(0))


def _split(builder: Any, a: Any) -> tuple[Any, Any]:
    """A positive number as m · 2ᵉ, with m between √½ and √2."""
    bits = builder.bitcast(a, _WHOLE)
    exponent = builder.ashr(builder.sub(bits, _WHOLE([0x3F3504F3] * WIDTH)), _DIGITS)
    mantissa = builder.sub(bits, builder.shl(exponent, _DIGITS))
    return builder.bitcast(mantissa, _VECTOR), builder.sitofp(exponent, _VECTOR)


def _scaled(builder: Any, a: Any, b: Any) -> Any:
    """a · 2ᵇ, for a whole number b."""
    shift = builder.shl(builder.fptosi(b, _WHOLE), _DIGITS)
    return builder.bitcast(builder.add(builder.bitcast(a, _WHOLE), shift), _VECTOR)


_nearest = _lanewise(lambda builder, a: _llvm(builder, "rint", a))
_add_to_exponent = _lanewise(_scaled)
_mantissa = _lanewise(lambda builder, a: _split(builder, a)[0])
_exponent = _lanewise(lambda builder, a: _split(builder, a)[1])
spread = _lanewise(lambda builder, a: a)
sqrt = _lanewise(lambda builder, a: _llvm(builder, "sqrt", a))
magnitude = _lanewise(lambda builder, a: _llvm(builder, "fabs", a))
multiply_add = _lanewise(lambda builder, a, b, c: _llvm(builder, "fmuladd", a, b, c))
larger = _lanewise(_larger)
smaller = _lanewise(lambda builder, a, b: _where_less(builder, a, b, a, b))
where_less = _lanewise(_where_less)
interleave_first = _lanewise(lambda builder, a, b: _interleave(builder, a, b, 0))
interleave_last = _lanewise(lambda builder, a, b: _interleave(builder, a, b, WIDTH // 2))
less_bits = _lanewise(_less_bits, types.int64)
largest = _lanewise(lambda builder, a: _fold(builder, a, _larger), types.float32)
total = _lanewise(lambda builder, a: _fold(builder, a, ir.IRBuilder.fadd), types.float32)


def _define(operation: Any, function: Any) -> None:
    @overload(operation, jit_options=_INLINED)
    def _(a: Any, b: Any) -> Any:
        def apply(a: Any, b: Any) -> Any:
            return function(a, b)

        return apply if _LANES in (a, b) else None


_define(operator.add, _lanewise(lambda builder, a, b: builder.fadd(a, b)))
_define(operator.sub, _lanewise(lambda builder, a, b: builder.fsub(a, b)))
_define(operator.mul, _lanewise(lambda builder, a, b: builder.fmul(a, b)))
_define(operator.truediv, _lanewise(lambda builder, a, b: builder.fdiv(a, b)))


def _address(context: Any, builder: Any, signature: Any, values: Any, stride: int) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(data, [builder.mul(index, index.type(stride))])


def _loader(stride: int) -> Any:
    def typed(typing: Any, array: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            stored = ir.VectorType(context.get_data_type(array.dtype), WIDTH)
            address = _address(context, builder, signature, values, stride)
            vector = builder.load(builder.bitcast(address, stored.as_pointer()), align=1)
            return vector if array.dtype == types.float32 else builder.uitofp(vector, _VECTOR)

        return _LANES(array, index), emit

    return _intrinsic(typed)


# Both read a contiguous float32 or uint8 array of any shape, and check no bound. `load` counts in
# rows of `WIDTH`, as `store` does, and `load_at` in single elements.
load = _loader(WIDTH)
load_at = _loader(1)


@_intrinsic
def element(typing: Any, array: Any, index: Any) -> Any:
    """A contiguous array's flat element, with no check of its bound or of the index's sign."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, 1))

    return array.dtype(array, index), emit


@_intrinsic
def store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, WIDTH)
        builder.store(values[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return types.none(array, row, _LANES), emit


@_intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to fetch the cache line of a contiguous array's flat element `index`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, 1)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(function, [pointer, _INT(0), _INT(3), _INT(1)])

    return types.none(array, index), emit


@_intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The first lane that a result of `less_bits` marks."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), emit


@_intrinsic
def has_many_registers(typing: Any) -> Any:
    """Whether the registers hold 16 values of lanes, as AVX-512's do, and not 4 or 8.

    It asks about the processor that numba compiles for, and by which it files its cache.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.get_constant(types.boolean, "+avx512f" in context.codegen().magic_tuple()[2])

    return types.boolean(), emit


@inlined
def clip(value: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return smaller(larger(value, low), high)


@inlined
def log(value: Lanes) -> Lanes:
    """Of positive numbers, as log m = 2 artanh((m - 1) / (m + 1)). LLVM's goes lane by lane."""
    mantissa = _mantissa(value)
    ratio = (mantissa - 1) / (mantissa + 1)
    square = ratio * ratio
    series = multiply_add(
        multiply_add(multiply_add(2 / 7, square, 2 / 5), square, 2 / 3), square, 2
    )
    return multiply_add(ratio, series, _exponent(value) * 0.6931471805599453)


@inlined
def two_to_the(value: Lanes) -> Lanes:
    """Of numbers up to 0, to a relative error of 4e-6. Below -60 it is taken as 2^-60."""
    value = larger(value, -60)
    whole = _nearest(value)
    rest = value - whole
    power = multiply_add(multiply_add(0.00957010, rest, 0.05591786), rest, 0.24024745)
    power = multiply_add(multiply_add(power, rest, 0.69312181), rest, 0.99999926)
    return _add_to_exponent(power, whole)


@inlined
def mean_where(values: Lanes, used: Lanes) -> float:
    """The mean over the lanes in which `used` is over 0."""
    return total(where_less(0, used, values, 0)) / max(total(where_less(0, used, 1, 0)), 1)


@inlined
def prefetch_lanes(array: np.ndarray, row: int) -> None:
    for lane in range(0, WIDTH, FLOATS_PER_LINE):
        prefetch(array, row * WIDTH + lane)


@inlined
def clear(array: np.ndarray) -> None:
    for row in range(len(array)):
        store(array, row, spread(0))
