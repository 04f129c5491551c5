"""Markdown: CommonMark with tables, strikethrough and front matter."""

import functools
import re
from collections.abc import Callable
from typing import Any

from coref_nb.corpus.prose import FIXED, MARKDOWN
from coref_nb.markup.draft import BREAK, Draft
from coref_nb.markup.html import read_html
from coref_nb.markup.plain import FRONT_MATTER

# Brackets that are, or with other words could become, a link's label; the tags of templates; and formulas.
_LABEL = re.compile(r"\[[^\[\]]*\](?!\(|\[[^\]])|\{[{%][^{}]*[%}]\}|\$\$[^$]*\$\$")


@functools.cache
def _parser() -> Any:
    from markdown_it import MarkdownIt, rules_inline  # Importing it would slow plain text.

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for name in ("backticks", "link", "image", "autolink"):
        parser.inline.ruler.at(name, functools.partial(_noting_span, getattr(rules_inline, name.removesuffix("s"))))
    parser.parse("a")  # Its first use is not safe among threads.
    return parser


def _noting_span(rule: Callable[[Any, bool], bool], state: Any, silent: bool) -> bool:
    """Inline tokens have no positions of their own."""
    start, count = state.pos, len(state.tokens)
    if (matched := rule(state, silent)) and len(state.tokens) > count:
        state.tokens[-1].meta["span"] = start, state.pos
    return matched


def read_markdown(draft: Draft) -> None:
    # These changes keep every offset. A table would take the backslash out of "\|".
    text = re.sub(FRONT_MATTER + "|\0|\\A\ufeff", lambda found: re.sub(".", " ", found[0]), draft.source)
    text, done, references, tokens = text.replace("\\|", "\\!"), 0, dict[str, Any](), list[Any]()
    lines = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]
    _parser().block.parse(re.sub(r"\r\n?", "\n", text), _parser(), references, tokens)
    for token in (token for token in tokens if token.map):
        start, end = lines[token.map[0]], lines[token.map[1]]
        if token.type == "inline" and token.content.strip():
            start, content = _in_place(text, token.content, max(start, done))
            _read_inline(draft, content, start, references)
            draft.put(done := start + len(content), done + 1, BREAK)
        elif token.type == "html_block":
            read_html(draft, _in_place(text, token.content, start)[0], end)
            draft.shown[end - 1] += BREAK * (text[end - 1] in "\r\n")
        draft.blocks += [start] * (token.type != "inline")
        draft.wholes += [(start, end)] * (token.type in ("fence", "code_block", "tr_open"))
    for token in (token for token in tokens if token.type == "heading_open"):
        draft.heading(lines[token.map[0]], lines[token.map[1]], int(token.tag[1]))


def _in_place(text: str, content: str, at: int) -> tuple[int, str]:
    """Where a block's content starts in the text, and the content with spaces for the marks between its lines."""
    first, *others = filter(None, (line.strip(" \t") for line in content.split("\n")))
    parts, at = [first], (start := text.index(first, at)) + len(first)
    for line in others:
        parts += "\n".ljust(gap := text.index(line, at) - at), line
        at += gap + len(line)
    return start, "".join(parts)


def _read_inline(draft: Draft, content: str, offset: int, references: dict[str, Any]) -> None:
    draft.roles[offset : offset + len(content)] |= MARKDOWN
    for found in _LABEL.finditer(content):
        draft.roles[offset + found.start() : offset + found.end()] |= FIXED
    at, opened, draft.opened = 0, draft.opened, {}  # A tag that a paragraph leaves open is a placeholder.
    for token in _parser().inline.parse(content, _parser(), references, []):
        written = "\n" if token.type.endswith("break") else token.markup or token.content
        first = at if token.meta or token.type == "link_open" else max(content.find(written, at), at)
        first, at = token.meta.get("span") or (first, first + (1 if token.type == "link_open" else len(written)))
        start, end = offset + first, offset + at
        draft.wholes += [(start, end)] * bool(token.meta)
        if token.type == "html_inline":
            closes, name = re.findall(r"<(/?)([\w-]*)", token.content)[0]
            draft.tag(name.lower(), bool(closes), start, end)
        elif token.type == "text":
            draft.shown[start:end] = draft.source[start:end]
        elif token.type == "text_special":
            draft.put(start, end, draft.source[end - 1] if token.info == "escape" else token.content)
        elif token.type == "code_inline" or (token.meta and token.markup == "autolink"):
            draft.code(start, end, token.content)
        elif token.type.endswith("break"):
            draft.shown[start] = "\n" if token.type == "hardbreak" or content[first - 1] in ".!?" else " "
    draft.opened = opened
