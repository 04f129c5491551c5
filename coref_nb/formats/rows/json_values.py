"""Rows in JSON that is not a row per line: an array of objects, or objects printed over several lines."""

import json
import re
from collections.abc import Iterator

from coref_nb.errors import InputError
from coref_nb.formats import Input
from coref_nb.formats.common import limits

SPREAD_JSON = re.compile(rb'\s*(\[\s*[{\]]|\{[ \t]*[\r\n]\s*"|\{\s*"[^\n]*[,{\[][ \t\r]*\n\s*")')
_GAP = re.compile(r"\s*,?\s*")
_DECODER = json.JSONDecoder(strict=False)


def json_values(source: Input) -> Iterator[tuple[int, bytes]]:
    """Each object, with the number of its first line."""
    content = source.stream().read(limits.JSON_FILE_BYTES + 1)
    if len(content) > limits.JSON_FILE_BYTES:
        cause = f"this JSON file is over the limit of {limits.JSON_FILE_BYTES:,} bytes"
        raise InputError(f"{cause}; write one object on each line, and it can have any size", source.name)
    text, line, counted = content.decode(errors="surrogateescape"), 1, 0
    del content
    at, in_array = _GAP.match(text).end(), False  # type: ignore[union-attr]
    try:
        while at < len(text) or in_array:
            if text.startswith("]" if in_array else "[", at):
                end, in_array = at + 1, not in_array
            else:
                end, line, counted = _DECODER.raw_decode(text, at)[1], line + text.count("\n", counted, at), at
                yield line, text[at:end].encode(errors="surrogateescape")
            at = _GAP.match(text, end).end()  # type: ignore[union-attr]
    except json.JSONDecodeError as error:
        cause = f"invalid JSON at column {error.colno} ({error.msg}); write an array of objects, or one on each line"
        raise InputError(cause, source.name, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply or has too long a number; simplify it", source.name) from None
