"""Prose in the making: for each character of the source, the words that a reader has put in its place."""

import html
import re
from bisect import bisect_left

import numpy as np

from coref_nb.corpus.conversation import turns_of, utterances_of
from coref_nb.corpus.prose import CODE, FIXED, UNFIT, Layout, Prose
from coref_nb.markup.pages import page_breaks, word_breaks

BREAK = "\n\n"
ENTITY = r"&(?:\#[0-9]{1,7}|\#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});"
BLOCKS = """article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol p pre section summary table td th tr ul""".split()
_CODE, _HIDDEN = "code kbd samp tt var".split(), "math pre script select style sup svg template textarea title".split()
_ENTITY_OR_SPACES = re.compile(rf"({ENTITY})|[ \t\r\n]{{2,}}|[\t\r\n]")


class Draft:
    def __init__(self, source: str) -> None:
        self.source, self.shown = source, [""] * (len(source) + 1)
        self.ends, self.roles = np.arange(1, len(source) + 2, dtype=np.int32), np.zeros(len(source) + 1, np.uint8)
        self.blocks, self.wholes = list[int](), list[tuple[int, int]]()
        self.headings, self.turns = list[tuple[int, dict[int, str]]](), list[tuple[int, int, str]]()
        self.opened: dict[str, int] = {}  # where the elements start whose end tags are still to come

    def put(self, start: int, end: int, words: str = "", roles: int = 0) -> None:
        self.shown[start:end] = [words] + [""] * (end - start - 1)
        self.ends[start] = end
        self.roles[start] |= roles

    def flow(self, start: int, end: int) -> None:
        """Show text as a browser does. A line's end is kept only after a stop, since a turn's label may follow."""
        self.shown[start:end] = self.source[start:end]
        for found in _ENTITY_OR_SPACES.finditer(self.source, start, end):
            is_kept = "\n" in found[0] and self.source[found.start() - 1] in ".!?"
            self.put(*found.span(), html.unescape(found[0]) if found[1] else "\n" if is_kept else " ")

    def code(self, start: int, end: int, content: str) -> None:
        """Inline code is one token, which is parsed as a name. Only a single word can serve as one."""
        words = content.replace("`", "").split()
        self.put(start, end, f"`{'_'.join(words)}`", CODE | FIXED | UNFIT * (len(words) != 1))

    def heading(self, start: int, end: int, level: int) -> None:
        above = {outer: words for _, titles in self.headings[-1:] for outer, words in titles.items() if outer < level}
        title = " ".join("".join(self.shown[start:end]).replace("`", "").split())
        self.headings.append((start, above | {level: title}))
        self.roles[start:end] |= UNFIT

    def tag(self, name: str, closes: bool, start: int, end: int) -> None:
        """An HTML tag, in any format. What an element holds is dealt with at its end."""
        self.put(start, end, BREAK if name in BLOCKS else "\n" * (name == "br"), FIXED)
        self.wholes.append((start, end))
        if (first := self.opened.pop(name, None) if closes or name == "tr" else None) is not None:
            if name in _CODE:
                self.code(first, end, "".join(self.shown[first:end]))
            elif name in _HIDDEN:
                self.put(first, end, BREAK * (name == "pre"))
            elif re.fullmatch("h[1-6]", name):
                self.heading(first, end, int(name[1]))
            self.wholes += [(first, end if closes else start)] * (name in (*_CODE, *_HIDDEN, "tr"))
        if not closes and not self.source.endswith("/>", start, end):
            self.opened[name] = start
            self.blocks += [start] * (name in BLOCKS)

    def finished(self, keeps_markup: bool) -> Prose:
        source, shown = self.source, self.shown
        for name in self.opened.keys() & {"pre", "script", "style", "textarea"}:
            self.put(self.opened[name], len(source))
        for start, end, words in [*word_breaks(source, shown), *page_breaks(source)]:
            self.put(start, end, words, FIXED * bool(re.search(r"[>\f]|\n.*\n", source[start:end])))
        if keeps_markup:
            self.roles[np.array(shown, object) != np.array([*source, ""], object)] |= FIXED | UNFIT
            shown, self.ends[:] = [*source, ""], np.arange(len(shown)) + 1
        prose = Prose("".join(shown))
        starts = np.arange(len(shown), dtype=np.int32).repeat(np.fromiter(map(len, shown), np.int32, len(shown)))
        prose.source, prose.starts, prose.ends, prose.roles = str(source), starts, self.ends[starts], self.roles[starts]
        prose.layout, prose.turns = Layout(self.blocks, self.wholes, self.headings), turns_of(source) or self.turns
        said = utterances_of(source) or [(*turn, "") for turn in self.turns]
        prose.utterances = [(bisect_left(starts, each[0]), bisect_left(starts, each[1]), *each[2:]) for each in said]
        return prose
