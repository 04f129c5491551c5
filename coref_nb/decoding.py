"""From the bytes of a user's file to text: UTF-8, unless a byte-order mark or the user says otherwise."""

import codecs
from os import PathLike

from coref_nb.errors import InputError

ENCODING_CURE = "save the file as UTF-8, or give predict, bulk, entities or convert its encoding, as in --encoding {}"


def checked_encoding(name: str | None) -> str | None:
    """Python's name for a text encoding, or None for UTF-8."""
    if name is None:
        return None
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{name!r} is not a text encoding; give one such as cp1252, latin-1 or utf-16-le") from None
    return None if (known := codecs.lookup(name).name) in ("utf-8", "utf-8-sig") else known


def encoding_of(head: bytes, given: str | None = None) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):  # The first begins with UTF-16's mark.
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if given is None or head.startswith(codecs.BOM_UTF8) else given


def decoded(content: bytes, file: str | PathLike[str] | None = None, line: int = 1, encoding: str = "utf-8") -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise undecodable(error, file, line) from None


def undecodable(
    error: UnicodeDecodeError, file: str | PathLike[str] | None, first_line: int, encoding: str | None = None
) -> InputError:
    """`encoding` is for code pages, which the error calls `charmap`."""
    line = first_line + error.object[: error.start].decode(error.encoding, "replace").count("\n")
    cause = f"invalid byte 0x{error.object[error.start]:02X}: this is not {(encoding or error.encoding).upper()}"
    return InputError(f"{cause}; {ENCODING_CURE.format('cp850' if encoding == 'cp1252' else 'cp1252')}", file, line)
