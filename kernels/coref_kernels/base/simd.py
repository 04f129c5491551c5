"""Short vectors that stay in the processor's registers, for the few loops that the compiler does not vectorise well.

Each function is written as the NumPy that it means, which is what runs without the compiler. Positions count through
an array's flat, contiguous memory, and nothing checks them. Arithmetic keeps the vector's type, and wraps around.
"""

import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from coref_kernels.jit import IS_INTERPRETED, Array

_CACHE_LINE = 64
_LANE, _WORD = ir.IntType(32), ir.IntType(64)


def aligned_empty(shape: tuple[int, ...], dtype: type) -> Array:
    """An array that starts on a cache line, so that its rows lie across as few lines as they can."""
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.__array_interface__["data"][0] % _CACHE_LINE)


def aligned(rows: Array, dtype: type) -> Array:
    copy = aligned_empty(rows.shape, dtype)
    copy[:] = rows
    return copy


class _Vector(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"{element}x{lanes}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.element).get_value_type(), vector.lanes))


def _compiled_as(definition: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    return lambda plain: plain if IS_INTERPRETED else intrinsic(prefer_literal=True)(definition)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [start])


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(builder.module.declare_intrinsic(name, fnty=kind), arguments, **options)


def _in_every_lane(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, lanes)(None))


def _load(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    vector = _Vector(array.dtype, lanes.literal_value)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        address = _address(context, builder, array, *given[:2])
        return builder.load(builder.bitcast(address, context.get_value_type(vector).as_pointer()), align=1)

    return vector(array, types.int64, lanes), generate


@_compiled_as(_load)
def load(array: Array, start: int, lanes: int) -> Array:
    return np.array(array.reshape(-1)[start : start + lanes])


def _load_word(_: Any, data: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        word = builder.load(builder.bitcast(_address(context, builder, data, *given), _WORD.as_pointer()), align=1)
        return word if sys.byteorder == "little" else builder.bswap(word)

    return types.uint64(data, types.int64), generate


@_compiled_as(_load_word)
def load_word(data: Array, start: int) -> np.uint64:
    """Eight bytes, the first of them lowest."""
    return np.uint64(int.from_bytes(data[start : start + 8].tobytes(), "little"))


def _store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        address = _address(context, builder, array, *given[:2])
        builder.store(given[2], builder.bitcast(address, given[2].type.as_pointer()), align=1)

    return (types.void(array, types.int64, vector), generate) if vector.element == array.dtype else None


@_compiled_as(_store)
def store(array: Array, start: int, vector: Array) -> None:
    array.reshape(-1)[start : start + len(vector)] = vector


def _gather(_: Any, array: Any, start: Any, places: Any) -> Any:
    vector = _Vector(array.dtype, places.lanes)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first, found = _address(context, builder, array, *given[:2]), context.get_value_type(vector)(None)
        for lane in map(_LANE, range(places.lanes)):
            place = builder.zext(builder.extract_element(given[2], lane), _WORD)
            found = builder.insert_element(found, builder.load(builder.gep(first, [place])), lane)
        return found

    return vector(array, types.int64, places), generate


@_compiled_as(_gather)
def gather(array: Array, start: int, places: Array) -> Array:
    return np.array(array.reshape(-1)[start:][places])


def _prefetch(_: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *given), ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _LANE(0), _LANE(3), _LANE(1))  # to read, and keep

    return types.void(array, types.int64), generate


@_compiled_as(_prefetch)
def prefetch(array: Array, start: int) -> None:
    """Start to bring an element's cache line near. Any position is safe."""


def _zeros(_: Any, dtype: Any, lanes: Any) -> Any:
    vector = _Vector(dtype.instance_type, lanes.literal_value)
    return vector(dtype, lanes), lambda context, *_: context.get_value_type(vector)(None)


@_compiled_as(_zeros)
def zeros(dtype: type, lanes: int) -> Array:
    return np.zeros(lanes, dtype)


def _resized(_: Any, vector: Any, dtype: Any) -> Any:
    result = _Vector(dtype.instance_type, vector.lanes)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        extend = builder.sext if vector.element.signed else builder.zext
        resize = builder.trunc if result.element.bitwidth < vector.element.bitwidth else extend
        return resize(given[0], context.get_value_type(result))

    return result(vector, dtype), generate


@_compiled_as(_resized)
def resized(vector: Array, dtype: type) -> Array:
    """Integers as wider or narrower ones."""
    return vector.astype(dtype)


def _floats_where_equal(_: Any, bits: Any, one: Any, other: Any) -> Any:
    result = _Vector(types.float32, bits.lanes)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kept = builder.and_(given[0], builder.sext(builder.icmp_unsigned("==", *given[1:]), given[0].type))
        return builder.bitcast(kept, context.get_value_type(result))

    return result(bits, one, other), generate


@_compiled_as(_floats_where_equal)
def floats_where_equal(bits: Array, one: Array, other: Array) -> Array:
    return (bits * (one == other)).view(np.float32)


def _equal_lanes(_: Any, vector: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        equal = builder.icmp_unsigned("==", given[0], _in_every_lane(builder, given[1], vector.lanes))
        return builder.zext(builder.bitcast(equal, ir.IntType(vector.lanes)), _WORD)

    return types.int64(vector, vector.element), generate


@_compiled_as(_equal_lanes)
def equal_lanes(vector: Array, value: int) -> int:
    """A bit for each of up to 32 lanes that holds the value."""
    return sum(1 << lane for lane in np.flatnonzero(vector == value).tolist())


def _dot(_: Any, one: Any, other: Any) -> Any:
    is_float, lanes = one.element == types.float32, one.lanes

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        if is_float:
            name, zero = f"llvm.vector.reduce.fadd.v{lanes}f32", ir.FloatType()(0)
            return _call(builder, name, zero.type, zero, builder.fmul(*given), fastmath=("reassoc",))
        products = builder.mul(*(builder.sext(vector, ir.VectorType(_LANE, lanes)) for vector in given))
        return builder.sitofp(_call(builder, f"llvm.vector.reduce.add.v{lanes}i32", _LANE, products), ir.FloatType())

    return types.float32(one, other), generate


@_compiled_as(_dot)
def dot(one: Array, other: Array) -> np.float32:
    """Of two int16 vectors, or of two float32 ones."""
    return np.float32(one.astype(np.float64) @ other)


def _pair_products(_: Any, array: Any, start: Any, pairs: Any) -> Any:
    half, wide = ir.VectorType(_LANE, pairs.lanes // 2), ir.VectorType(_LANE, pairs.lanes)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        pair = builder.load(builder.bitcast(_address(context, builder, array, *given[:2]), _LANE.as_pointer()), align=1)
        repeated = builder.bitcast(_in_every_lane(builder, pair, half.count), given[2].type)
        both = builder.mul(builder.sext(repeated, wide), builder.sext(given[2], wide))
        return builder.add(*(builder.shuffle_vector(both, both, half([*range(at, wide.count, 2)])) for at in (0, 1)))

    return _Vector(types.int32, half.count)(array, types.int64, pairs), generate


@_compiled_as(_pair_products)
def pair_products(array: Array, start: int, pairs: Array) -> Array:
    """The dot product of two int16 elements with each pair of lanes."""
    return np.array(pairs.reshape(-1, 2) @ load(array, start, 2).astype(np.int32))


def _lowest_bit(_: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.cttz(given[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate


@_compiled_as(_lowest_bit)
def lowest_bit(mask: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return int(mask & -mask).bit_length() - 1


def _among(_: Any, code: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.trunc(builder.lshr(given[1], given[0]), ir.IntType(1))

    return types.boolean(types.int64, types.int64), generate


@_compiled_as(_among)
def among(code: int, mask: int) -> bool:
    """Whether a code's bit is set. As a helper, it would be compiled again for every constant mask."""
    return (mask >> code) & 1 != 0


def _define(operation: Any, of_integers: str, of_floats: str = "") -> None:
    @type_callable(operation)
    def result_type(_: Any) -> Any:
        def of(left: Any, right: Any) -> Any:
            return left if isinstance(left, _Vector) and (right == left or isinstance(right, types.Integer)) else None

        return of

    @lower_builtin(operation, _Vector, types.Any)
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        (vector, right_type), (left, right) = signature.args, given
        if right_type != vector:
            right = _in_every_lane(builder, context.cast(builder, right, right_type, vector.element), vector.lanes)
        return getattr(builder, of_floats if vector.element == types.float32 else of_integers)(left, right)


_define(operator.add, "add", "fadd")
_define(operator.mul, "mul", "fmul")
_define(operator.rshift, "lshr")  # for unsigned elements
_define(operator.and_, "and_")
