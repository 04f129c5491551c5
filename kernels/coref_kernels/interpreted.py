"""Kernels as plain Python, for debuggers and for one short text (`NUMBA_DISABLE_JIT=1`).

NumPy's scalars differ from Numba's: small integers stay small, a store that does not fit raises, and a record's fields
are no attributes. Arguments are wrapped so that they behave as in compiled code.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

_WHOLE = frozenset((np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32))
_NUMBERS = (int, float, np.number, np.bool_)


def _as_in_numba(value: Any) -> Any:
    if type(value) in _WHOLE:
        return int(value)
    if isinstance(value, np.ndarray):
        return value.view(_Array)
    if isinstance(value, np.void):
        return _Record(value)
    if isinstance(value, tuple):
        items = map(_as_in_numba, value)
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    return value


def _fitted(value: Any, dtype: np.dtype) -> Any:
    if type(value) is dtype.type:
        return value
    if isinstance(value, _Record):
        return value._row
    is_whole = dtype.kind in "iu" and isinstance(value, _NUMBERS)
    return np.uint64(int(value) % 2**64).astype(dtype) if is_whole else value


class _Array(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        return _as_in_numba(np.ndarray.__getitem__(self, index))

    def __setitem__(self, index: Any, value: Any) -> None:
        np.ndarray.__setitem__(self, index, _fitted(value, self.dtype))


class _Record:
    def __init__(self, row: np.void) -> None:
        vars(self)["_row"] = row

    def __getattr__(self, name: str) -> Any:
        return _as_in_numba(self._row[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self._row[name] = _fitted(value, self._row.dtype[name].base)

    __getitem__, __setitem__ = __getattr__, __setattr__


def interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):  # Hashes overflow on purpose.
            return function(*map(_as_in_numba, arguments))

    return call
