"""Checks of what callers pass to the library, so that a slip gets an InputError and never a wrong result."""

import os
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, TypeVar

from coref_nb.errors import InputError

Kind = TypeVar("Kind")


def items_of(values: Any, what: str) -> Iterator[Any]:
    """The items of a list, array, column or generator. A string would give letters, and a dict or a table its keys."""
    kind = type(values).__name__
    if isinstance(values, Mapping):
        raise InputError(f"{what} must be a list, not a {kind}; pass its values, or the one under a key")
    if hasattr(type(values), "columns") or hasattr(type(values), "column_names"):
        raise InputError(f"{what} must be a list, not a {kind}; pass one of its columns")
    if hasattr(values, "to_pylist"):
        return iter(values.to_pylist())
    is_collection = isinstance(values, Iterable) and getattr(values, "ndim", 1) > 0
    if isinstance(values, str | bytes | os.PathLike) or not is_collection:
        raise InputError(f"{what} must be a list, not {'a string' if isinstance(values, str) else kind}")
    return iter(values)


def listed(values: Any, what: str) -> list[Any]:
    return values if type(values) is list else list(items_of(values, what))


def texts_in(texts: Any) -> Iterator[str]:
    """The collection is checked now, and each text when it is reached."""
    return (_text(row, text) for row, text in enumerate(items_of(texts, "texts")))


def _text(row: int, text: Any) -> str:
    if not isinstance(text, str):
        is_null = text is None or type(text).__name__ == "NAType" or (isinstance(text, float) and text != text)
        found = "null; drop the row, or fill it with ''" if is_null else type(text).__name__
        cure = "; for tokens, use resolve_tokens" if isinstance(text, list | tuple) else ""
        raise InputError(f"row {row} (counting from 0): a text must be a string, not {found}{cure}")
    return text


def paths_in(paths: Any) -> list[str]:
    given = [paths] if isinstance(paths, str | os.PathLike) or not isinstance(paths, Iterable) else paths
    if isinstance(given, bytes | Mapping) or hasattr(type(given), "columns") or hasattr(given, "read"):
        given = [given]
    return list(map(path_of, given))


def path_of(path: Any) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {type(path).__name__}; save it, and give its name")
    return os.fspath(path)


def of_type(value: Any, kind: type[Kind], maker: str) -> Kind:
    """`maker` names the public function that gives a `kind`."""
    if not isinstance(value, kind):
        raise InputError(f"expected {kind.__name__}, not {type(value).__name__}; get that from coref_nb.{maker}")
    return value


def share_of(value: Any, what: str) -> float:
    """A plain float from 0 to 1, which JSON and the kernels take, whatever type of number was given."""
    number = value.item() if getattr(value, "ndim", None) == 0 else value
    if not isinstance(number, Real) or not 0 <= float(number) <= 1:
        raise InputError(f"{what} is {value!r}; give a confidence from 0 to 1")
    return float(number)
