"""A result as text to read: mentions in brackets, and on a terminal in their cluster's colour."""

from collections.abc import Sequence

from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.results import Result

_COLOURS = (36, 33, 35, 32, 34, 31, 96, 93, 95, 92, 94, 91)
_PLAIN = "\x1b[0m"


def _colour(cluster: int) -> str:
    return f"\x1b[{_COLOURS[cluster % len(_COLOURS)]}m"


def marked_text(text: str, clusters: Sequence[Sequence[Sequence[int]]], coloured: bool) -> str:
    """`[Omar]1 sold [[his]1 boat]2.`"""
    mentions = sorted((start, -end, cluster) for cluster, spans in enumerate(clusters) for start, end in spans)
    opening = [(start, True, row) for row, (start, _, _) in enumerate(mentions)]
    closing = [(-end, False, -row) for row, (_, end, _) in enumerate(mentions)]  # Inner ones close first.
    pieces, inside, position = [], [], 0
    for place, opens, row in sorted(opening + closing):
        cluster = mentions[abs(row)][2]
        pieces.append(text[position:place])
        position = place
        if opens:
            inside.append(row)
            pieces.append(_colour(cluster) * coloured + "[")
        else:
            inside.remove(-row)
            pieces.append(f"]{cluster + 1}" + (_colour(mentions[inside[-1]][2]) if inside else _PLAIN) * coloured)
    return "".join((*pieces, text[position:]))


def resolved_text(result: Result, coloured: bool) -> str:
    if not coloured:
        return result.resolved_text
    edits = (edit._replace(text=_colour(edit.cluster) + edit.text + _PLAIN) for edit in result.edits)
    return edited(result.text, edits)
