"""Markdown: CommonMark with tables, strikethrough and front matter."""

import functools
import re
from collections.abc import Callable
from typing import Any

from coref_nb.corpus.prose import Role
from coref_nb.markup.draft import Draft
from coref_nb.markup.html import Elements, read_html
from coref_nb.markup.plain import FRONT_MATTER

_LINE_END = re.compile(r"\r\n?|\n")
_INDENT = re.compile(r"\n *")
_TAG_NAME = re.compile(r"<(/?)([\w-]*)")
# Brackets that are, or with other words could become, a link's label; the tags of templates; and formulas.
_LABEL = re.compile(r"\[[^\[\]]*\](?!\(|\[[^\]])|\{[{%][^{}]*[%}]\}|\$\$[^$]*\$\$")


@functools.cache
def _parser() -> Any:
    """It reads only blocks. Their content is read apart, once it has been put back in its place."""
    from markdown_it import MarkdownIt, rules_inline  # Importing it would slow plain text.

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.core.ruler.disable(["inline", "text_join"])
    for name in ("backticks", "link", "image", "autolink"):
        parser.inline.ruler.at(name, functools.partial(_noting_span, getattr(rules_inline, name.removesuffix("s"))))
    parser.parse("a\n\n> b"), parser.inline.parse("*a*", parser, {}, [])  # The first use is not safe among threads.
    return parser


def _noting_span(rule: Callable[[Any, bool], bool], state: Any, silent: bool) -> bool:
    """Inline tokens have no positions of their own."""
    start, count = state.pos, len(state.tokens)
    if (matched := rule(state, silent)) and len(state.tokens) > count:
        if state.tokens[-1].markup == "autolink":  # Its text is an address.
            del state.tokens[-3:-1]
        state.tokens[-1].meta["span"] = start, state.pos
    return matched


def read_markdown(draft: Draft) -> None:
    # These changes keep every offset. A table would take the backslash out of "\|".
    text = re.sub(FRONT_MATTER, lambda found: re.sub(r"[^\r\n]", " ", found[0]), draft.source)
    text = text.replace("\\|", "\\!").replace("\0", " ").replace("\ufeff", " ", text.startswith("\ufeff"))
    lines = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]
    draft.wholes += [found.span() for found in re.finditer(FRONT_MATTER, draft.source)]
    references: dict[str, Any] = {}
    done = 0
    for token in _parser().parse(text, references):
        if token.map is None:
            continue
        start, end = lines[token.map[0]], lines[token.map[1]]
        if token.type == "inline":
            start, content = _in_place(text, token.content, max(start, done))
            draft.mark(start, done := start + len(content), Role.MARKDOWN)
            _read_inline(draft, content, start, references)
            draft.end_paragraph(done)
            continue
        draft.block(start, end if token.type in ("fence", "code_block", "tr_open") else None)
        if token.type == "heading_open":
            draft.heading(start, start + len(text[start:end].rstrip()), int(token.tag[1]))
        elif token.type == "html_block":
            read_html(draft, _in_place(text, token.content, start)[0], end)


def _in_place(text: str, content: str, at: int) -> tuple[int, str]:
    """Where a block's content starts, and the content with spaces for the marks between its lines."""
    lines = filter(None, (line.strip(" \t") for line in content.split("\n")))
    parts, first = list[str](), at
    for line in lines:
        start = text.index(line, at)
        first = first if parts else start
        parts += ("\n".ljust(start - at) if parts else "", line)
        at = start + len(line)
    return first, "".join(parts)


def _read_inline(draft: Draft, content: str, offset: int, references: dict[str, Any]) -> None:
    elements, at = Elements(draft), 0
    for token in _parser().inline.parse(content, _parser(), references, []):
        if "span" in token.meta:
            start, at = token.meta["span"]
            draft.wholes.append((offset + start, offset + at))
        elif token.type.endswith("break"):
            start, at = next(_INDENT.finditer(content, at)).span()
        else:
            written = "[" if token.type == "link_open" else token.markup or token.content
            at = (start := content.index(written, at)) + len(written)
        span = offset + start, offset + at
        if token.type == "html_inline":
            closes, name = _TAG_NAME.findall(token.content)[0]
            elements.tag(name.lower(), bool(closes), *span)
        elif elements.in_prose:
            _show(draft, token, *span)
    elements.close(offset + len(content))
    for found in _LABEL.finditer(content):
        draft.mark(offset + found.start(), offset + found.end(), Role.FIXED)


def _show(draft: Draft, token: Any, start: int, end: int) -> None:
    match token.type:
        case "text":
            draft.copy(start, end)
        case "text_special":
            draft.put(start, end, "|" if draft.source[start:end] == "\\|" else token.content)
        case "code_inline":
            draft.code(start, end, token.content)
        case "softbreak":
            draft.space(start, end)
        case "hardbreak":
            draft.put(end, end, "\n")
