"""From a document to its prose."""

import numpy as np

from coref_nb.config import Markup
from coref_nb.corpus.conversation import Conversation
from coref_nb.corpus.prose import Prose, Role
from coref_nb.markup.draft import Draft
from coref_nb.markup.html import read_html
from coref_nb.markup.markdown import read_markdown
from coref_nb.markup.plain import may_hold_markup, read_plain
from coref_nb.markup.subtitles import read_subtitles

_READERS = {"markdown": read_markdown, "html": read_html, "subtitles": read_subtitles, "text": read_plain}


def prose_of(text: str, markup: Markup | None = None) -> str:
    """A `Prose`, or the text itself if it is plain. Without `markup`, a text from a file knows its own."""
    name = markup or (text.markup if isinstance(text, Conversation) else None) or "text"
    if name == "text" and not may_hold_markup(text):
        return text
    draft = Draft(text)
    _READERS[name](draft)
    return draft.finished()


def shielded(text: str) -> str:
    """For a text that has its tokens already: all of it, but with what is not prose neither edited nor copied."""
    if not isinstance(prose := prose_of(text), Prose):
        return text
    whole = Prose(text)
    whole.source, whole.layout, whole.turns, whole.utterances = text, prose.layout, (), ()
    whole.starts, whole.ends = np.arange(len(text)), np.arange(len(text)) + 1
    whole.roles = np.full(len(text), Role.FIXED | Role.UNFIT, np.uint8)
    whole.roles[prose.starts] = prose.roles
    return whole
