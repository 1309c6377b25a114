"""One step of negative sampling, written in LLVM's vector types, which it lowers to whatever the processor has.

Left to itself, the compiler sums the eight dot products one by one and takes eight separate logistics.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)


@intrinsic  # type: ignore[untyped-decorator]
def step(_: Any, moving: Any, node: Any, fixed: Any, rows: Any, rates: Any) -> Any:
    """``moving[node] += Σ rates[i] (label[i] − σ(moving[node] · fixed[rows[i]])) fixed[rows[i]]`` over eight rows.

    The first four have the label 1, and the rest 0. Both arrays are float32, with rows of whole vectors.
    """  # noqa: RUF002

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        own, count = _row(context, builder, signature.args[0], args[0], args[1])
        others = [
            _row(context, builder, signature.args[2], args[2], row)[0] for row in cgutils.unpack_tuple(builder, args[3])
        ]

        def load(row: Any, at: Any) -> Any:
            return builder.load(builder.gep(row, [at]), align=4)

        sums = [cgutils.alloca_once_value(builder, _splat(0)) for _ in others]
        with cgutils.for_range(builder, count) as loop:
            part = load(own, loop.index)
            for total, other in zip(sums, others, strict=True):
                builder.store(_fused(builder, part, load(other, loop.index), builder.load(total)), total)
        chances = _logistic(builder, _totals(builder, [builder.load(total) for total in sums]))

        scale = _splat(0)
        for lane, rate in enumerate(cgutils.unpack_tuple(builder, args[4])):
            scale = builder.insert_element(scale, rate, _INT(lane))
        pulls = builder.fmul(scale, builder.fsub(ir.Constant(_VECTOR, [1.0] * 4 + [0.0] * 4), chances))
        pulls = [_pick(builder, pulls, pulls, [lane] * LANES) for lane in range(LANES)]
        with cgutils.for_range(builder, count) as loop:
            halves = [load(own, loop.index), _splat(0)]
            for lane, other in enumerate(others):
                halves[lane % 2] = _fused(builder, pulls[lane], load(other, loop.index), halves[lane % 2])
            builder.store(builder.fadd(*halves), builder.gep(own, [loop.index]), align=4)

    return types.void(moving, node, fixed, rows, rates), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """Ask for the first 128 numbers of a row, ahead of need. The processor follows on by itself."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = builder.bitcast(_row(context, builder, signature.args[0], args[0], args[1])[0], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(8):
            builder.call(function, [builder.gep(start, [_INT(64 * line)]), _INT(0), _INT(3), _INT(1)])

    return types.void(array, row), generate


def _row(context: Any, builder: Any, kind: Any, value: Any, index: Any) -> tuple[Any, Any]:
    """A pointer to a row's vectors, and their number."""
    array = context.make_array(kind)(context, builder, value)
    width = builder.extract_value(array.shape, 1)
    start = builder.gep(array.data, [builder.mul(builder.sext(index, width.type), width)])
    return builder.bitcast(start, _VECTOR.as_pointer()), builder.udiv(width, width.type(LANES))


def _splat(value: float) -> Any:
    return ir.Constant(_VECTOR, [float(value)] * LANES)


def _pick(builder: Any, one: Any, other: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(one, other, ir.Constant(ir.VectorType(_INT, LANES), lanes))


def _fused(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a b + c."""
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32"), [a, b, c])


def _totals(builder: Any, vectors: list[Any]) -> Any:
    """The vector of the sums of eight vectors, by three rounds of folding two into one."""
    for low, shift in (([0, 2, 8, 10, 4, 6, 12, 14], 1),) * 2 + (([0, 1, 2, 3, 8, 9, 10, 11], 4),):
        high = [lane + shift for lane in low]
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [builder.fadd(_pick(builder, a, b, low), _pick(builder, a, b, high)) for a, b in pairs]
    return vectors[0]


def _logistic(builder: Any, x: Any) -> Any:
    """Within 0.0001, with exp(−x) as the 64th power of three terms of the series of exp(−x / 64)."""
    for beyond, limit in ((">", _splat(16)), ("<", _splat(-16))):
        x = builder.select(builder.fcmp_ordered(beyond, x, limit), limit, x)
    power = _fused(builder, _fused(builder, x, _splat(1 / 8192), _splat(-1 / 64)), x, _splat(1))
    for _ in range(6):
        power = builder.fmul(power, power)
    return builder.fdiv(_splat(1), builder.fadd(_splat(1), power))
