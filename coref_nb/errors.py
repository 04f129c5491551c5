"""What the library raises and warns about."""

import warnings
from os import PathLike


class InputError(ValueError):
    """Input that cannot be used. The message gives the file and line where known, the cause and the cure."""

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = None if file is None else str(file)
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class InputWarning(UserWarning):
    """Input that was used, though something in it is doubtful or could not be kept."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


def printable(text: str) -> str:
    """Text from a file, with control characters made visible so that they cannot drive a terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
