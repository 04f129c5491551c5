"""What printing does to prose: words broken across lines, page numbers and running heads."""

import re
from collections import Counter
from collections.abc import Iterator

from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge

# "Pre-" is no broken word before "and post-war".
_BREAK = re.compile(r"[-‐\xad](?<=[^\W\d_].)(?:[ \t]*+\r?\n[ \t]*+(?!(?:and|or|to) )|(?<=\xad))(?=([^\W\d_]+))")
_LAST_WORD = re.compile(r"[^\W\d_]*\Z")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_NUMBER = re.compile(r"(?i:\W*(page|p\.)? *(\d+|[ivx]+)( *(of|/) *\d+)?\W*)")
_SMALL_WORD = re.compile(r"(?<![\w'’.])(?!(?:a|an|and|at|by|et|al|for|in|of|on|the|to|v|page)\b)[a-z]")
_LONGEST_WORD, _MOST_HEAD_WORDS, _MOST_HEAD_LINES = 30, 12, 3


def word_breaks(text: str) -> Iterator[tuple[int, int]]:
    """What to take out to join each broken word. A compound such as "well-known" keeps its hyphen."""
    breaks = list(_BREAK.finditer(text))
    firsts = (_LAST_WORD.findall(text, max(found.start() - _LONGEST_WORD, 0), found.start())[0] for found in breaks)
    words = [word for first, found in zip(firsts, breaks, strict=True) for word in (first, found[1], first + found[1])]
    known = word_knowledge(Strings.of(words))[1:].reshape(-1, 3) if breaks else ()
    for found, (first, second, joined) in zip(breaks, known, strict=True):
        is_compound = found[1].istitle() or (first["word_classes"] and second["word_classes"])
        is_one_word = joined["usual_tag"] or joined["word_classes"] or found[0][0] == "\xad" or not is_compound
        yield found.start() + (not is_one_word), found.end()


def page_breaks(text: str) -> Iterator[tuple[int, int]]:
    """The span from the end of each page's prose to the start of the next page's."""
    pages, start = [], 0
    for page in text.split("\f") if "\f" in text else ():
        pages.append(list(_LINE.finditer(text, start, start + len(page))))
        start += len(page) + 1
    edges = ({*lines[:_MOST_HEAD_LINES], *lines[-_MOST_HEAD_LINES:]} for lines in pages)
    uses = Counter(words for lines in edges for words in {_without_numbers(line[0]) for line in lines})
    end = None
    for number, lines in enumerate(pages):
        for edge in [0] * _MOST_HEAD_LINES * (number > 0) + [-1] * _MOST_HEAD_LINES * (number < len(pages) - 1):
            if lines and _is_running_line(lines[edge], uses[_without_numbers(lines[edge][0])] > 1, edge == 0):
                del lines[edge]
        if lines and number:
            yield end or 0, lines[0].start()
        end = lines[-1].end() if lines else end
    if pages and not pages[-1]:
        yield end or 0, len(text)


def _without_numbers(line: str) -> str:
    return re.sub(r"[\d\s]+", "", line)


def _is_running_line(line: re.Match[str], is_repeated: bool, is_at_top: bool) -> bool:
    words = line[0].split()
    if len(words) > _MOST_HEAD_WORDS or _NUMBER.fullmatch(" ".join(words)):
        return len(words) <= _MOST_HEAD_WORDS
    if line[0].endswith((*'.,;:!?"”-',)) or line[0][0].islower():
        return is_repeated and not _SMALL_WORD.search(line[0])
    stands_apart = is_at_top and line.string.startswith(("\n\n", "\r\n\r\n"), line.end())
    is_numbered = words[-1].isdigit() and (is_at_top or words[-2].lower() in ("page", "|", "-"))
    return is_repeated or stands_apart or is_numbered or not _SMALL_WORD.search(line[0])
