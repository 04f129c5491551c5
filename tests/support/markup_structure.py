"""All of a document but the words of its prose, as parsers see it."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_NOT_PROSE = {"script", "style", "pre", "code", "textarea", "title"}


class _Events(HTMLParser):
    def __init__(self):
        super().__init__()
        self.events, self.inside = [], None

    def handle_starttag(self, tag, attrs):
        self.events.append(self.get_starttag_text())
        self.inside = self.inside or (tag if tag in _NOT_PROSE else None)

    def handle_endtag(self, tag):
        self.events.append(f"</{tag}>")
        self.inside = None if tag == self.inside else self.inside

    def handle_data(self, data):
        self.events += [data] * bool(self.inside)

    def handle_comment(self, data):
        self.events.append(data)


def html_structure(text):
    parser = _Events()
    parser.feed(text)
    return parser.events


def markdown_structure(text):
    return html_structure(_MARKDOWN.render(text))


def subtitle_structure(text):
    return re.findall(r"(?m)^\d+\s*$|^.*-->.*|^NOTE.*|<[^<>]*>|\{[^{}]*\}|\n\s*\n", text)


STRUCTURE = {"markdown": markdown_structure, "html": html_structure, "subtitles": subtitle_structure}
