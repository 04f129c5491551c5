"""What this machine can do at best, and how much of that a kernel's call needs."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numba
import numpy as np

from coref_kernels.annotation.templates import PARSER_GROUPS
from coref_kernels.jit import Array
from measuring import cpu_seconds

_STREAMED_BYTES = 1 << 28
_GATHERS = 1 << 21
_PARSER_FEATURES = PARSER_GROUPS[-1] + PARSER_GROUPS[1]  # a token: all after its shift, and the move's after its arc
_MODEL_TYPES = ("KeyTable", "Classifier", "Layer")  # looked into, never read through

Arguments = dict[str, Any]


class Work(NamedTuple):
    """The size of one call."""

    unit: str  # token, arc or feature
    units: int = 0  # of arcs or features
    table_bytes: int = 0  # of the table in which each feature is looked up
    streamed_bytes: int = 0

    def least_seconds(self) -> float:
        if self.table_bytes:
            return self.units * gather_seconds(1 << (self.table_bytes - 1).bit_length())
        return self.streamed_bytes / bandwidth()


def _instantiated(given: Arguments) -> int:
    return len(given["arcs"]) * len(given["plan"].seeds)


def _scored(given: Arguments) -> tuple[int, Array]:
    scorer = given["scorer"]
    arcs = np.count_nonzero((given["basic"].antecedent < 0) == scorer.of_roots)
    return int(arcs) * len(scorer.plan.seeds), scorer.tables.slots


def _stored(given: Arguments) -> int:
    examples = given["block"].examples
    return int(np.sum(examples["stop_id"] - examples["first_id"]))


def _classified(given: Arguments, decisions: Any) -> tuple[int, Array]:
    return int(decisions) * len(given["classifier"].seeds), given["classifier"].weights


_LOOK_UPS: dict[str, Callable[[Arguments], tuple[int, Array]]] = {
    "features.scoring._add_scores": lambda given: _scored(given),
    "features.templates._ids": lambda given: (_instantiated(given), given["table"].slots),
    "learning.blocks.score_block": lambda given: (_stored(given), given["weights"]),
    "learning.perceptron.learn_trees": lambda given: (_stored(given), given["state"].scoring),
    "learning.perceptron.learn_pairs": lambda given: (_stored(given), given["state"].scoring),
    "learning.softmax_margin.descend": lambda given: (_stored(given), given["descent"].weights),
    "annotation.tagger.tag_sentences": lambda given: _classified(given, np.sum(given["rows"]["tag"][:-1] == 0)),
    "annotation.parser.parse_sentences": lambda given: (
        int(_PARSER_FEATURES * np.sum(given["stops"] - given["starts"])),
        given["classifier"].weights,
    ),
}


def work_of(kernel: str, given: Arguments) -> Work:
    """To be asked before the call, which may change its arguments."""
    if kernel in _LOOK_UPS:
        features, table = _LOOK_UPS[kernel](given)
        return Work("feature", features, table_bytes=table.nbytes)
    if kernel == "features.templates._keys":
        return Work("feature", _instantiated(given), streamed_bytes=given["keys"].nbytes)
    streamed = bytes_in(value for value in given.values() if type(value).__name__ not in _MODEL_TYPES)
    per_arc = given.get("pairs", given.get("scores"))
    return Work("token" if per_arc is None else "arc", 0 if per_arc is None else len(per_arc), 0, streamed)


def arrays_in(values: Iterable[Any]) -> Iterator[Array]:
    for value in values:
        if isinstance(value, np.ndarray):
            yield value
        elif isinstance(value, tuple):
            yield from arrays_in(value)


def bytes_in(values: Iterable[Any]) -> int:
    return sum(array.nbytes for array in arrays_in(values))


@functools.cache
def bandwidth() -> float:
    """Bytes a second that one core reads from an array larger than its caches."""
    data = np.ones(_STREAMED_BYTES // 8, np.int64)
    return data.nbytes / cpu_seconds(data.max, repeats=3)


@numba.njit
def _gather(table: Array, places: Array) -> int:
    total = 0
    for place in places:
        total += table[place]
    return total


@functools.cache
def gather_seconds(table_bytes: int) -> float:
    """One of many independent reads from random places in a table of this size."""
    table = np.ones(max(table_bytes // 4, 1), np.int32)
    places = np.random.default_rng(0).integers(len(table), size=_GATHERS, dtype=np.uint32)
    return cpu_seconds(lambda: _gather(table, places), repeats=4) / _GATHERS
