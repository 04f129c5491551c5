"""Plain text, in which only what cannot be prose is markup: tags, scripts, link targets, code and page breaks."""

import re

from coref_nb.corpus.prose import Role
from coref_nb.markup.draft import ENTITY, Draft
from coref_nb.markup.html import BLOCKS, RAW, Elements
from coref_nb.markup.pages import page_breaks
from coref_nb.markup.subtitles import TIMING

FRONT_MATTER = r"\A\ufeff?(?P<rule>---|\+\+\+)[ \t]*\r?\n(?=\S)(?s:.*?)\n(?:(?P=rule)|\.\.\.)[ \t]*(?![^\r\n])"
_SIGNS = (
    *"<`&#\f\xad",
    "](",
    "][",
    "]:",
    "~~~",
    "--",
    "+++",
    "==",
    "\n    ",
    "\n\t",
    "-\n",
    "-\r",
    "- \n",
    "- \r",
    "‐",
)
# Each branch either consumes what it reads or stops at the next mark of its kind, which keeps the search linear.
_MARKUP = re.compile(
    rf"""^(?: (?P<block>{FRONT_MATTER}
                | [ \t>]*+(?:[-*+][ ]|\d+\.[ ])?(?P<fence>`{{3,}}+|~{{3,}}+)[^`\n]*+\n
                  (?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*|\Z)
                | [ ]{{0,3}}\[[^\[\]\n]++\]:[ \t]*+(?=\S*?(?:[/\#]|\w\.\w))\S++(?:[ \t]++["'(].*)?\r?$ )
            | \r?\n(?P<indented>(?:(?:[ ]{{4}}|\t).*\n?)++)
            | (?P<timing>(?:\r?\n)?{TIMING})
            | (?P<level>\#{{1,6}}|={{2,6}})[ ](?P<title>.*[^\s=\#]).* )
      | (?=[<`!\[&])
        (?: (?P<ticks>(?<![\w`])`{{1,3}}+)(?![^`\n]*[,.!?]'|[^`'\n]*\w'(?!\w))(?P<code>[^`\n]++)(?P=ticks)
          | (?P<hidden><!--(?s:.*?)(?:-->|\Z) | <[!?][A-Za-z][^<>]*+> | <[a-z]++://[^\s<>]*+>)
          | <(?P<closes>/)?(?P<name>[A-Za-z][\w:-]*+)(?P<rest>[\s/](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)?(?:>|\Z)
          | (?P<image>!)?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)
            (?:\]\((?:[^()\n]|\([^()\n]*+\))*+\) | (?<=[a-z`*])\]\[[^\[\]\n]*+\])
          | (?P<entity>{ENTITY}) )""",
    re.MULTILINE | re.VERBOSE,
)
_LOOKS_LIKE_CODE = re.compile(r"[={}]|\w\(\S{0,80}\)|^[ \t]*(#|//|\$ |>>> )", re.MULTILINE)  # Prose is indented too.
_ATTRIBUTE = re.compile(r"\A(?:\s+[\w:-]+){0,8}\s+[\w:@.-]+\s*=\s*(?:[\"'{]|\S+(?:\s+[\w-]+=\S+)*\s*\Z)|/\Z")


def may_hold_markup(text: str) -> bool:
    return any(sign in text for sign in _SIGNS)


def read_plain(draft: Draft) -> None:
    if re.search("&(amp|lt);", draft.source):  # Names are read with these decoded.
        draft.mark(0, len(draft.source), Role.HTML)
    _PlainReader(draft).read(0, len(draft.source))


class _PlainReader:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._elements = draft, Elements(draft)
        self._page_breaks = list(page_breaks(draft.source))[::-1]
        # Without attributes or an end tag, "<name>" is more likely a placeholder.
        closed = {name.lower() for name in re.findall(r"</([\w:-]+)\s*>", draft.source)}
        self._tags = closed | RAW | (BLOCKS - {"address"}) | {"br"}

    def read(self, start: int, end: int) -> None:
        at = start
        while found := _MARKUP.search(self._draft.source, at, end):
            if self._is_markup(found):
                self._copy(start, found.start())
                self._add(found)
                start = at = found.end()
            else:
                at = found.start("indented") if found["indented"] else found.start() + 1
        self._copy(start, end)
        if end == len(self._draft.source):
            self._elements.close(end)

    def _is_markup(self, found: re.Match[str]) -> bool:
        if found["name"]:
            is_known = found["name"].lower() in self._tags and found[0].endswith(">")
            return is_known or bool(_ATTRIBUTE.search(found["rest"] or ""))
        return self._elements.in_prose and not (found["indented"] and not _LOOKS_LIKE_CODE.search(found[0]))

    def _add(self, found: re.Match[str]) -> None:
        draft, (start, end) = self._draft, found.span()
        if found["name"]:
            self._elements.tag(found["name"].lower(), bool(found["closes"]), start, end)
        elif found["block"] or found["indented"]:
            draft.block(start, end)
            draft.block(end)
        elif found["title"]:
            draft.block(start)
            draft.heading(start, end, len(found["level"]))
            self.read(*found.span("title"))
            draft.end_paragraph(end)
        elif found["code"]:
            draft.code(start, end, found["code"])
        elif found["entity"]:
            draft.entity(start, end)
        else:
            draft.wholes.append((start, end))
            if found["label"] and not found["image"]:
                self.read(*found.span("label"))

    def _copy(self, start: int, end: int) -> None:
        if not self._elements.in_prose:
            return
        while self._page_breaks and self._page_breaks[-1][0] < end:
            first, stop = self._page_breaks[-1]
            self._draft.copy(start, first)
            if start <= first:  # A sentence goes on over the page.
                self._draft.put(first, first, "\n\n" if self._draft.source.endswith((*'.!?"”',), 0, first) else "\n")
            if stop > end:
                return
            start = max(start, self._page_breaks.pop()[1])
        self._draft.copy(start, end)
