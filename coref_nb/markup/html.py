"""HTML: whole pages, and the tags inside other formats."""

import html
import re
from html.parser import HTMLParser

from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.prose import Role
from coref_nb.markup.draft import Draft

BLOCKS = frozenset(
    """article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol p section summary table tbody td tfoot th thead tr ul
    address""".split()
)
RAW = frozenset("script style pre".split())
_CODE = frozenset("code kbd samp tt var".split())
_NOT_PROSE = RAW | _CODE | frozenset("math select svg template textarea title xmp".split())
_TAG, _SPACE = re.compile(r"<[^<>]*>"), re.compile(r"\s*")


class Elements:
    """Follows the tags of a document, and passes on the text that is outside code, scripts and the like."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._hidden: list[tuple[str, int, int]] = []  # the open tags of one such element: name, start and end
        self._opening = 0, 0  # the latest run of tags that open blocks
        self._row: int | None = None
        self._heading: tuple[int, int] | None = None  # its start and level

    @property
    def in_prose(self) -> bool:
        return not self._hidden

    def tag(self, name: str, closes: bool, start: int, end: int) -> None:
        draft = self._draft
        draft.wholes.append((start, end))
        opens = not closes and (name in RAW or not draft.source.endswith("/>", start, end))
        if self._hidden and self._hidden[0][0] in _CODE and name in BLOCKS:  # It was left open.
            self.close(start)
        if self._hidden:
            if name == self._hidden[0][0] and closes and len(self._hidden) == 1:
                self.close(end)
            elif name == self._hidden[0][0] and closes:
                self._hidden.pop()
            elif name == self._hidden[0][0] and opens and name != "script":
                self._hidden.append((name, start, end))
        elif name in _NOT_PROSE and opens:
            self._hidden.append((name, start, end))
        elif name == "br":
            draft.put(start, end, "\n")
        elif name in BLOCKS:
            self._block_tag(name, closes, start, end)

    def close(self, end: int) -> None:
        """End the element that is not prose, if one is open."""
        for name, start, inside in self._hidden[:1]:
            if name in _CODE:
                self._draft.code(start, end, html.unescape(_TAG.sub("", self._draft.source[inside:end])))
            elif name == "pre":
                self._draft.block(start, end)
                self._draft.block(end)
            else:
                self._draft.wholes.append((start, end))
        self._hidden.clear()

    def _block_tag(self, name: str, closes: bool, start: int, end: int) -> None:
        if self._heading is not None:
            self._draft.heading(self._heading[0], start, self._heading[1])
        goes_on = _SPACE.fullmatch(self._draft.source, self._opening[1], start)
        self._opening = (end, end) if closes else (self._opening[0] if goes_on else start, end)
        self._heading = (self._opening[0], int(name[1])) if name[1:].isdigit() and not closes else None
        if name in ("tr", "table"):
            if self._row is not None:
                self._draft.wholes.append((self._row, end if closes else start))
            self._row = start if name == "tr" and not closes else None
        self._draft.end_paragraph(start)
        if not closes:
            self._draft.blocks.append(self._opening[0])


class _Parser(HTMLParser):
    def __init__(self, draft: Draft, start: int, end: int) -> None:
        super().__init__()
        self._draft, self.elements = draft, Elements(draft)
        # With no entity to decode, data keeps its length. The parser refuses some of what begins with "<![".
        self.text = draft.source[start:end].replace("&", "_").replace("<![", "<! ")
        self._lines = (start + offsets_of([len(line) + 1 for line in self.text.split("\n")])).tolist()

    def _start(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.elements.tag(tag, False, self._start(), self._start() + len(self.get_starttag_text() or ""))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self.elements.tag(tag, True, self._start(), self._draft.source.index(">", self._start()) + 1)

    def handle_comment(self, data: str) -> None:
        self._draft.wholes.append((self._start(), self._draft.source.find(">", self._start() + len(data) + 2) + 1))

    handle_decl = handle_comment

    def handle_data(self, data: str) -> None:
        if self.elements.in_prose and (data == "<" or not data.startswith("<")):  # A broken tag comes as data.
            self._draft.flow(self._start(), self._start() + len(data))


def read_html(draft: Draft, start: int = 0, end: int | None = None) -> None:
    """The parser is never closed: that would take an unfinished tag for text, in quadratic time."""
    end = len(draft.source) if end is None else end
    draft.mark(start, end, Role.HTML)
    parser = _Parser(draft, start, end)
    parser.feed(parser.text)
    parser.elements.close(end)
