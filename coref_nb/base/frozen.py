"""Frozen dataclasses made without their `__init__`, which sets each field by a slow call. They may have no checks."""

from collections.abc import Iterable
from typing import Any, TypeVar

Value = TypeVar("Value")


def made(kind: type[Value], values: Iterable[Any]) -> Value:
    """From the values of all its fields, in order."""
    new = object.__new__(kind)
    vars(new).update(zip(vars(kind)["__dataclass_fields__"], values, strict=True))
    return new


def changed(value: Value, /, **changes: Any) -> Value:
    """As `dataclasses.replace` gives it."""
    new, own, names = object.__new__(type(value)), vars(value), vars(type(value))["__dataclass_fields__"]
    vars(new).update(own if len(own) == len(names) else {name: own[name] for name in names}, **changes)
    return new
