"""HTML, by the standard library's parser."""

from html.parser import HTMLParser
from itertools import accumulate

from coref_nb.corpus.prose import HTML
from coref_nb.markup.draft import Draft


class _Parser(HTMLParser):
    def read(self, draft: Draft, start: int, end: int) -> None:
        # With no entity to decode, data keeps its length. The parser refuses some of what begins with "<![".
        text = draft.source[start:end].replace("&", "_").replace("<![", "<! ")
        self._draft, self._lines = draft, list(accumulate((len(line) + 1 for line in text.split("\n")), initial=start))
        self.feed(text)  # Closing the parser would take an unfinished tag for text, in quadratic time.

    def _span(self, length: int, closer: str = "") -> tuple[int, int]:
        line, column = self.getpos()
        start = self._lines[line - 1] + column
        return start, self._draft.source.index(closer, start + length) + len(closer)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._draft.tag(tag, False, *self._span(len(self.get_starttag_text() or "")))

    def handle_endtag(self, tag: str) -> None:
        self._draft.tag(tag, True, *self._span(0, ">"))

    def handle_comment(self, data: str) -> None:
        self._draft.wholes.append(self._span(len(data), ">"))

    def handle_data(self, data: str) -> None:
        if data == "<" or not data.startswith("<"):  # A broken tag comes as data.
            self._draft.flow(*self._span(len(data)))


def read_html(draft: Draft, start: int = 0, end: int | None = None) -> None:
    draft.roles[start:end] |= HTML
    _Parser().read(draft, start, end or len(draft.source))
