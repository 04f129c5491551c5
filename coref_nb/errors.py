"""What the library raises and warns about."""

import re
import warnings
from os import PathLike

_URI = re.compile(r"([a-z][\w+.-]+://?)(.*)", re.IGNORECASE | re.DOTALL)  # pathlib drops the second slash.
_CREDENTIALS = re.compile(r"[^/?]*:[^@]*@([^?]*@)?|[^/?]*@")  # A secret may hold any mark.


class InputError(ValueError):
    """Input that cannot be used. The message gives the file and line where known, the cause and the cure."""

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        self.cause = cause
        self.file = None if file is None else without_secrets(str(file))
        self.line = line
        super().__init__(cause, self.file, line)

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class InputWarning(UserWarning):
    """Input that was used, though something in it is doubtful or could not be kept."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


def credentials_in(path: str) -> str:
    """All that may be a URI's credentials, with their `@`."""
    found = (uri := _URI.match(path)) and _CREDENTIALS.match(uri[2])
    return found[0] if found else ""


def without_secrets(path: str) -> str:
    """A URI's credentials and options are never shown."""
    uri = _URI.match(path)
    return uri[1] + uri[2].removeprefix(credentials_in(path)).partition("?")[0] if uri else path


def printable(text: str) -> str:
    """Text from a file, with control characters made visible so that they cannot drive a terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
