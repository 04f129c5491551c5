"""A turn in any of the shapes that chat APIs and frameworks give, read as its speaker and its texts."""

import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Number
from typing import Any, NamedTuple

import numpy as np

from coref_nb.errors import InputError

Label = str | Integral  # of a speaker

SYSTEM, USER, ASSISTANT, TOOL = "system", "user", "assistant", "tool"
CURE = 'give each turn as (speaker, text) or as {"role": ..., "content": ...}'

# What a message's `role` may be called, and, where it has none, its `type`.
_ROLES = {
    SYSTEM: "system|developer",
    USER: "user|human",
    ASSISTANT: r"assistant|ai|model|reasoning|\w+_call",
    TOOL: r"tool|function|\w+_call_output",
}
_TEXT_FIELDS = ("content", "text", "parts", "output", "result", "response", "refusal")
_RESULT_FIELDS = ("toolResult", "functionResponse", "function_response")
_MEDIA = re.compile("image|audio|video|file|document").search
_PROSE = re.compile(r"[^\W\d]\S* [^\W\d]").search


class Message(NamedTuple):
    speaker: str
    role: str | None  # None for a pair, and for a role that is not known: a speaker's name means nothing
    texts: list[tuple[str, bool]]  # each with whether it is a tool's result


def read_message(turn: Any) -> Message:
    """A pair of speaker and text, or a chat message, which may be a mapping or an object."""
    has_fields = any(hasattr(turn, name) for name in ("role", "type", "content", "text"))
    if isinstance(turn, Mapping) or (has_fields and not (isinstance(turn, tuple) and len(turn) == 2)):
        return _chat_message(turn)
    if isinstance(turn, str | bytes) or not isinstance(turn, Iterable) or len(pair := tuple(turn)) != 2:
        raise InputError("is neither a pair nor a message")
    return Message(_label(pair[0]), None, _content(pair[1], False))


def _chat_message(message: Any) -> Message:
    if isinstance(stored := _field(message, "data", "kwargs"), Mapping) and "content" in stored:  # LangChain's
        message = stored
    kind = str(_field(message, "role", "type")).lower().removesuffix("messagechunk")
    role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, kind)), None)
    is_call = kind.endswith("_call")  # Its `name` is the function's.
    speaker = None if is_call else _field(message, "name", "speaker", "role")
    content = None if is_call and _MEDIA(kind) else _field(message, *_TEXT_FIELDS)
    if content is None and not is_call and isinstance(message, Mapping):
        _check_wordless(message)
    texts = [] if content is None else _content(content, is_call or role == TOOL)
    return Message(_label(role if speaker is None else speaker), role, texts)


def _check_wordless(message: Mapping[str, Any]) -> None:
    """Words under a name that is not read must not pass for an empty message."""
    if message.keys().isdisjoint((*_TEXT_FIELDS, "tool_calls", "function_call")):
        for name, value in message.items():
            if name not in ("name", "speaker", "role") and isinstance(value, str) and _PROSE(value):
                raise InputError(f"has no content, but has words under {name!r}")


def _field(value: Any, *names: str) -> Any:
    """The first of these keys or attributes that is filled. An enum gives its value."""
    for name in names:
        found = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
        if not (found is None or callable(found) or (isinstance(found, str | list) and not found)):
            return getattr(found, "value", found) if isinstance(found, str) else found
    return None


def _label(speaker: Any) -> str:
    if not isinstance(speaker, Label):
        raise InputError("names no speaker by a string or a whole number")
    return str(speaker)


def _content(content: Any, from_tool: bool) -> list[tuple[str, bool]]:
    if not from_tool and (content is None or isinstance(content, Number | bytes)):
        raise InputError(f"holds {type(content).__name__}, but a text must be a string")
    return list(_texts(content, from_tool))


def _texts(part: Any, from_tool: bool) -> Iterator[tuple[str, bool]]:
    """Pictures, reasoning and the arguments of calls give none."""
    if isinstance(part, str):
        yield part, from_tool
    elif isinstance(part, list | tuple) or (isinstance(part, np.ndarray) and part.ndim):  # pandas gives arrays.
        for inner in part:
            yield from _texts(inner, from_tool)
    elif (result := _field(part, *_RESULT_FIELDS)) is not None:
        yield from _texts(_field(result, *_TEXT_FIELDS), True)
    elif part is not None:
        kind, source = str(_field(part, "type") or ""), _field(part, "source")
        content = _field(part, *_TEXT_FIELDS)
        is_block = kind and (content or _MEDIA(kind) or kind.endswith(("text", "result")))
        if kind == "document":
            content = _field(source, "data" if _field(source, "type") == "text" else "content")
        elif from_tool and isinstance(part, Mapping) and not is_block:  # A tool may return any JSON.
            content = [value for name, value in part.items() if name != "type" and not _MEDIA(str(name))]
        yield from _texts(content, from_tool or kind.endswith(("result", "document")))
