"""What printing does to prose. Each repair is a range of the text, and the words to read in its place."""

import re
from collections import Counter
from collections.abc import Iterator

from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge

# "Pre-" is no broken word before "and post-war".
_LINE_END = r"[ \t]*+\r?\n(?:\r?\n(?=[a-z]))?[ \t>]*+(?!(?:and|or|to) )"
WORD_BREAK = re.compile(rf"[-‐\xad](?<=[^\W\d_].)(?:{_LINE_END}|(?<=\xad))(?=([^\W\d_]+))")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_SMALL_WORD = re.compile(r"(?<![\w'’./])(?!(?:a|an|and|at|by|et|al|for|in|of|on|the|to|p|page|[ivx]+)\b)[a-z]")
_LONGEST_WORD, _MOST_HEAD_WORDS, _MOST_HEAD_LINES, _NUMBER = 30, 12, 3, "0123456789 \t"


def word_breaks(text: str, shown: list[str]) -> Iterator[tuple[int, int, str]]:
    """Words hyphenated across lines, where both parts are `shown`. A compound such as "well-known" keeps its hyphen."""
    for found in WORD_BREAK.finditer(text):
        if shown[(last := found.start() - 1)] == text[last] and shown[found.end()]:
            first = re.split(r"[\W\d_]", text[max(last - _LONGEST_WORD, 0) : last + 1])[-1]
            _, one, other, joined = word_knowledge(Strings.of((first, found[1], first + found[1])))
            is_compound = found[1].istitle() or (one["word_classes"] and other["word_classes"])
            is_word = joined["usual_tag"] or joined["word_classes"] or found[0][0] == "\xad" or not is_compound
            yield last, found.end(), text[last] + ("" if is_word else "-")


def page_breaks(text: str) -> Iterator[tuple[int, int, str]]:
    """From one page's prose to the next one's, over page numbers and running heads. A sentence may go on there."""
    pages = [list(_LINE.finditer(text, *page.span())) for page in re.finditer(r"[^\f]+", text)] if "\f" in text else []
    edges = ({*lines[:_MOST_HEAD_LINES], *lines[-_MOST_HEAD_LINES:]} for lines in pages)
    uses, end = Counter(words for lines in edges for words in {line[0].strip(_NUMBER) for line in lines}), 0
    for lines in filter(None, pages):
        follows, precedes = lines[0].pos > 0, lines[0].endpos < len(text)
        for edge in ([0] * follows + [-1] * precedes) * _MOST_HEAD_LINES:
            if lines and _is_running_line(lines[edge], uses[lines[edge][0].strip(_NUMBER)] > 1, edge == 0):
                del lines[edge]
        if lines and follows:
            is_broken = text[end - 1] == "-" and lines[0][0][0].islower() and end > 0
            yield end - is_broken, lines[0].start(), "" if is_broken else "\n" * (1 + (text[end - 1] in '.!?"”'))
        end = lines[-1].end() if lines else end
    if "\f" in text[end:]:
        yield end, len(text), ""


def _is_running_line(line: re.Match[str], is_repeated: bool, is_at_top: bool) -> bool:
    """A short line that is like a title, recurs, or shows two signs: at the top, set apart, numbered."""
    words, is_title = line[0].split(), not _SMALL_WORD.search(line[0])
    if line[0][-1] in '.,;:!?"”' or line[0][0].islower() or re.search(r"\w-\Z", line[0]):
        return is_title and (is_repeated or line[0][-1].isalnum() or line[0].endswith(("Inc.", "Ltd.", "al.")))
    beside = line.string[line.end() : line.end() + 4] if is_at_top else line.string[line.start() - 4 : line.start()]
    signs = is_at_top + (beside.count("\n") > 1) + (words[-1].isdigit() or (len(words) < 5 and not is_at_top))
    return len(words) <= _MOST_HEAD_WORDS and (is_title or is_repeated or signs > 1)
