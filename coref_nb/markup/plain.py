"""Plain text, in which only what cannot be prose is markup: tags, scripts, link targets, code and timestamps."""

import html
import re

from coref_nb.corpus.prose import HTML
from coref_nb.markup.draft import BLOCKS, BREAK, ENTITY, Draft
from coref_nb.markup.pages import WORD_BREAK
from coref_nb.markup.subtitles import TIMING

_CODE_LINE = r"[ \t]*+(?:\#|//|\$[ ]|>>>[ ])|[^<\n]*?(?:[={}]|\w\(\S{0,80}\))"  # Prose is indented too.
_INDENTED_CODE = rf"\r?\n(?=(?:(?:[ ]{{4}}|\t).*+\n)*?(?:[ ]{{4}}|\t)(?:{_CODE_LINE}))"
# Searching for each alone is far quicker, since it has one first character.
_SIGNS = (
    r"<(?:[^\W\d]\w*+(?![@.])|[/!?])",
    "`",
    r"&#?\w+;",
    r"\][(\[:]",
    "# ",
    "== ",
    r"\{%",
    "~~~",
    "\x1b",
    r"\+\+\+",
    "--[>-]",
)
_SIGN_SEARCHES = [(sign.lstrip("\\")[0], re.compile(sign).search) for sign in (*_SIGNS, f"\n{_INDENTED_CODE}")]
_OPEN_LINE_END = re.compile(r"\n(?<=[-‐ \t\r]\n)")
FRONT_MATTER = r"\A\ufeff?(?P<rule>---|\+\+\+)[ \t]*\r?\n(?=\S+[ ]?[:=]|\#)(?s:.*?)\n(?P=rule)[ \t]*(?![^\r\n])"
# Each branch either consumes what it reads or stops at the next mark of its kind, which keeps the search linear.
_MARKUP = re.compile(
    rf"""^(?: (?P<block>{FRONT_MATTER}
                | [ \t>]*+(?:[-*+][ ]|\d++\.[ ])?(?P<fence>`{{3,}}+|~{{3,}}+)[^`~\n]*+\n
                  (?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*|\Z)
                | [ ]{{0,3}}\[[^\[\]\n]++\]:[ \t]*+(?=\S*?(?:[/\#]|\w\.\w))\S++(?:[ \t]++["'(].*)?\r?$
                | {_INDENTED_CODE}(?:(?:[ ]{{4}}|\t).*+\n?)++ )
            | (?P<timing>(?:\r?\n)?{TIMING})
            | (?P<level>\#{{1,6}}|={{2,6}})[ ](?P<title>.*[^\s=\#]).* )
      | \x1b\[[\d;]*+m  # a terminal's colour
      | (?=[<`!\[&{{])
        (?: (?P<ticks>(?<![\w`])`{{1,3}}+)(?![^`\n]*[,.!?]'|[^`'\n]*\w'(?!\w))(?P<code>[^`\n]++)(?P=ticks)
          | <!--(?s:.*?)(?:-->|\Z) | <[!?]\[?[A-Za-z][^<>]*+> | \{{%[^{{}}]*+\}} | <[a-z]++://[^\s<>]*+>
          | (?is:<(?P<raw>script|style)\b.*?(?:</(?P=raw)\s*>|\Z))
          | <(?P<closes>/)?(?P<name>[A-Za-z][\w:-]*+)(?P<rest>[\s/](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)?(?:>|\Z)
          | (?P<image>!)?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)
            (?:\]\((?:[^()\n]|\([^()\n]*+\))*+\) | (?<=[a-z`*])\]\[[^\[\]\n]*+\])
          | (?P<entity>{ENTITY}) )""",
    re.MULTILINE | re.VERBOSE,
)
_WRAPPED_QUOTE = re.compile(r"^> [^\r\n]*+(?=(\r?\n>[> ]++)[a-z])", re.MULTILINE)  # of mail, in mid-sentence
_ATTRIBUTES = re.compile(r"(?:\s++[\w:@.-]++)++\s*=\s*(?:[\"'{]|\S++(?:\s++[\w-]++=\S++)*+\s*\Z)|\s*/\Z")


def has_markup(text: str) -> bool:
    """Each search is quicker than the next, which it often spares."""
    is_broken = ("\xad" in text or _OPEN_LINE_END.search(text)) and WORD_BREAK.search(text)
    if "\f" in text or is_broken or (">" in text and _WRAPPED_QUOTE.search(text)):
        return True
    return any(mark in text and search(text) for mark, search in _SIGN_SEARCHES) and bool(_MARKUP.search(text))


def read_plain(draft: Draft) -> None:
    draft.shown[:-1] = source = draft.source
    draft.roles |= HTML * any(sign in source for sign in ("&amp;", "&lt;", "</code>"))  # Names must be written as HTML.
    for found in _WRAPPED_QUOTE.finditer(source):
        draft.put(*found.span(1), " ")
    # Without attributes or an end tag, "<name>" is more likely a placeholder.
    closed = map(str.lower, re.findall(r"</([\w:-]+)\s*>", source))
    _read(draft, {*BLOCKS, *"a b br em i span strong u".split(), *closed}, 0, len(source))


def _read(draft: Draft, tags: set[str], at: int, stop: int) -> None:
    while found := _MARKUP.search(draft.source, at, stop):
        start, at = found.span()
        if found["name"] and (found["name"].lower() in tags or _ATTRIBUTES.match(found["rest"] or "")):
            draft.tag(found["name"].lower(), bool(found["closes"]), start, at)
        elif found["name"]:
            at = start + 1
        elif found["code"]:
            draft.code(start, at, found["code"])
        elif found["title"] or (found["label"] and not found["image"]):
            first, last = found.span("title" if found["title"] else "label")
            draft.shown[start:first], draft.shown[last:at] = [""] * (first - start), [""] * (at - last)
            _read(draft, tags, first, last)
        else:
            draft.put(start, at, html.unescape(found[0]) if found["entity"] else BREAK * bool(found["block"]))
        if found["title"]:
            draft.heading(start, at, len(found["level"]))
            draft.shown[start] = draft.shown[at] = BREAK
        draft.blocks += (start, at) if found["block"] else ()
        draft.wholes.append((start, at))
