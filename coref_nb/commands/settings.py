"""One command-line option for every field of a dataclass, such as the config."""

import dataclasses
import inspect
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

import typer

from coref_nb.config import Config

Command = Callable[..., None]
_FIELDS = {field.name: field for field in dataclasses.fields(Config)}


def with_options_of(group: type) -> Callable[[Command], Command]:
    """Present a command's `**options` to Typer as the fields of a dataclass. The config's are None unless given."""

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        shared = map(_parameter, _FIELDS.values()) if group is Config else inspect.signature(group).parameters.values()
        command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        return command

    return decorate


def given_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    def value(name: str, option: Any) -> Any:
        if typing.get_origin(_FIELDS[name].type) is not tuple:
            return option
        return [item.strip() for text in option for item in text.split(",") if item.strip()]

    return {name: value(name, option) for name, option in options.items() if option is not None and option != []}


def _parameter(field: dataclasses.Field[Any]) -> inspect.Parameter:
    kind: Any = field.type
    meaning, is_list = field.metadata["help"], typing.get_origin(kind) is tuple
    if is_list:
        kind, meaning = typing.get_args(kind)[0], f"{meaning} Separate them with commas."
    if typing.get_origin(kind) is Literal:
        kind, meaning = str, f"{meaning} [{'|'.join(typing.get_args(kind))}]"
    annotation = Annotated[(list[str] if is_list else kind) | None, typer.Option(help=meaning, show_default=False)]  # type: ignore[valid-type]
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
