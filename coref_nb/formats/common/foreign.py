"""Files that hold no text as they are: what each is, and how to get text from it."""

import re

from coref_nb.errors import InputError

_ZIP, _OLE = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_AS_CSV = "save each sheet as CSV UTF-8"
_AS_TEXT = "save it as plain text, or run: pandoc FILE -t plain -o FILE.txt"
_UNPACK = "unpack it and give the folder"

# A file's first bytes, then the kind and the cure. The first match counts.
_BY_CONTENT = {
    _ZIP + rb".*word/(document|_rels)": ("a Word document", _AS_TEXT),
    _ZIP + rb".*xl/(workbook|worksheets|_rels)": ("an Excel workbook", _AS_CSV),
    rb"PK(\x03\x04|\x05\x06)": ("a zip archive", _UNPACK),
    _OLE: ("an Office document", "save it as plain text or as CSV UTF-8"),
    rb"\s*%PDF-": ("a PDF document", "extract its text, for example with: pdftotext FILE"),
    rb"\s*\{\\rtf": ("an RTF document", _AS_TEXT),
    rb".{257}ustar(\x00|  \x00)": ("a tar archive", _UNPACK),
    rb"7z\xbc\xaf\x27\x1c": ("a 7z archive", _UNPACK),
    rb"Rar!\x1a\x07": ("a RAR archive", _UNPACK),
    rb"\xfd7zXZ\x00": ("compressed with xz", "unpack it with: xz -dk FILE"),
    rb"COREFNB\n": ("a model", "give text or a corpus here"),
}
# Office formats share two containers, whose parts may come in any order.
_BY_EXTENSION = {
    **dict.fromkeys(("xlsx", "xlsm", "xls"), ("an Excel workbook", _AS_CSV)),
    "docx": ("a Word document", _AS_TEXT),
    "doc": ("a Word document", "save it as plain text"),
    **dict.fromkeys(("pptx", "ppt", "odp"), ("a presentation", "copy its text into a plain text file")),
    "ods": ("an OpenDocument spreadsheet", _AS_CSV),
    "odt": ("an OpenDocument text", _AS_TEXT),
    "epub": ("an EPUB book", _AS_TEXT),
}
_CONTAINER = re.compile(_ZIP + b"|" + _OLE)


def refuse_foreign(head: bytes, name: str) -> None:
    named = _BY_EXTENSION.get(name.lower().rpartition(".")[2]) if _CONTAINER.match(head) else None
    if found := named or next((kind for start, kind in _BY_CONTENT.items() if re.match(start, head, re.DOTALL)), None):
        raise InputError("this file is {}; {}".format(*found), name)
