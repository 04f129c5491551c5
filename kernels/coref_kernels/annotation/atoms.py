"""Templates as straight machine code, which reads atoms several times as fast as a loop over a table of them."""

import functools
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from coref_kernels.annotation.sheet import FIELDS
from coref_kernels.jit import IS_INTERPRETED, Array

# Stored keys are `combine(first + seed, second)`, where each operand packs two atoms. This is it multiplied out.
GOLDEN, SCRAMBLE = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93
_MULTIPLIERS = [(factor << shift) % 2**64 for factor in (SCRAMBLE, GOLDEN) for shift in (0, 32)]
_WORD = ir.IntType(64)


def atom_adder(slots: Sequence[str], templates: Sequence[str]) -> Any:
    """A function for kernels that sets each template's key to its weighted sum of atoms."""
    cell_of = {f"{slot}.{field}": (at, FIELDS.index(field)) for at, slot in enumerate(slots) for field in FIELDS}
    terms = [[(*cell_of[atom], _MULTIPLIERS[at]) for at, atom in enumerate(text.split())] for text in templates]

    def add_atoms(rows: Array, focus: Array, keys: Array) -> None:
        cells = rows[focus].tolist()
        for key, atoms in enumerate(terms):
            keys[key] = sum(cells[slot][field] * multiplier for slot, field, multiplier in atoms)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        def read(array: Any, index: int) -> Any:
            return builder.zext(builder.load(builder.gep(array, [_WORD(index)])), _WORD)

        arrays = zip(signature.args, given, strict=True)
        rows, focus, keys = (context.make_array(kind)(context, builder, array).data for kind, array in arrays)
        cells = [builder.bitcast(builder.gep(rows, [read(focus, slot)]), focus.type) for slot in range(len(slots))]
        for key, atoms in enumerate(terms):
            products = [builder.mul(read(cells[slot], field), _WORD(multiplier)) for slot, field, multiplier in atoms]
            builder.store(functools.reduce(builder.add, products), builder.gep(keys, [_WORD(key)]))

    compiled = intrinsic(lambda _, rows, focus, keys: (types.void(rows, focus, keys), generate))
    return add_atoms if IS_INTERPRETED else compiled
