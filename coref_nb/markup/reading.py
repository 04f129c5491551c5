"""From a document to its prose."""

from coref_nb.corpus.conversation import Conversation
from coref_nb.markup.draft import Draft
from coref_nb.markup.html import read_html
from coref_nb.markup.markdown import read_markdown
from coref_nb.markup.plain import has_markup, read_plain
from coref_nb.markup.subtitles import read_subtitles

_READERS = {"markdown": read_markdown, "html": read_html, "subtitles": read_subtitles, "text": read_plain}


def prose_of(text: str, markup: str | None = None, is_tokenised: bool = False) -> str:
    """A `Prose`, or the text itself if it is plain. One that has its tokens keeps its markup, which is only guarded."""
    name = markup or (text.markup if isinstance(text, Conversation) else None) or "text"
    if name == "text" and not has_markup(text):
        return text
    _READERS[name](draft := Draft(text))
    return draft.finished(is_tokenised)
