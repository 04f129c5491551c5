"""Pieces of a text that stand alone, for retrieval."""

import re
from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_nb.corpus.prose import Layout, Prose, source_of
from coref_nb.resolver.chunk_cuts import SENTENCE, Chunking, Cuts
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Chunk, Edit, Quotation
from coref_nb.resolver.structure import TextStructure

SURE_LINK = 0.85  # the least confidence at which a chunk gets a name
_DEFINITE = re.compile(r"(the|this|that)\s", re.IGNORECASE)
Edits = tuple[dict[int, list[Edit]], dict[int, list[Edit]]]  # by row: those that options ask for; all mentions'


def _naming(prose: str, records: Array, row: int, edits: list[Edit]) -> list[Edit]:
    """A mention's edits, if it is a noun such as "the judge". One that says more is kept, before the name."""
    noun, name = records[row], records[records["representative"][row]]
    is_suitable = (noun["kind"], name["kind"], noun["plural"]) == (Kind.NOUN, Kind.NAME, name["plural"])
    if not (edits and is_suitable and _DEFINITE.match(prose, noun["name_start"])):
        return []
    says_more = noun["name_tokens"] > 2 and not noun["possessive"]
    return [edits[-1]._replace(start=edits[-1].end, text=f" ({edits[-1].text})")] if says_more else edits


def chunks_of(
    table: MentionTable, parts: TextStructure, quotes: list[Quotation], names: list[str], edits: Edits, sizes: Chunking
) -> Iterator[Chunk]:
    """For the table of one text. `names` are by cluster."""
    records, own_words, prose = table.records, table.own_words[0], table.texts[0]
    source, layout = source_of(prose), prose.layout if isinstance(prose, Prose) else Layout()
    is_nominal = records["kind"] <= Kind.NOUN.value
    names_it = (is_nominal & (records["kind"] <= records["kind"][records["representative"]])).tolist()
    is_topic, clusters = (is_nominal & ~records["unfit"]).tolist(), records["cluster"].tolist()
    heads = prose.starts[records["head_start"]] if isinstance(prose, Prose) else records["head_start"]
    order, heads = np.argsort(heads), np.sort(heads).astype(np.int64)
    said = [(each.start, each.end, each.speaker, each.cluster) for each in quotes if each.speaker]
    said += [(*turn, None) for turn in parts.turns]
    said_from, said_to = np.array([each[:2] for each in said]).reshape(-1, 2).T

    def chunk(start: int, end: int) -> Chunk:
        rows, words = sorted(order[slice(*heads.searchsorted((start, end)))].tolist()), source[start:end].lower()
        made, named, about, named_here = list[Edit](), set[int](), {}, {clusters[row] for row in rows if names_it[row]}
        for row, cluster in zip(rows, records["cluster"][rows].tolist(), strict=True):
            lacks_name = row in edits[1] and cluster not in named_here and names[cluster].lower() not in words
            own = edits[0].get(row) or (_naming(prose, records, row, edits[1][row]) if lacks_name else [])
            # A hard cut can part a pronoun from its verb, and then neither may change.
            is_edited = bool(own) and (made[-1].end if made else start) <= own[0].start and own[-1].end <= end
            if is_edited and (cluster not in named or cluster in own_words):
                made += own
            if is_edited or names_it[row]:
                named.add(cluster)
            if is_edited or is_topic[row]:
                about[cluster] = names[cluster]
        speakers = [said[each][2:] for each in np.flatnonzero((said_from < end) & (said_to > start))]
        about |= {cluster: name for name, cluster in speakers if cluster is not None}
        entities = *about.values(), *dict.fromkeys(name for name, _ in speakers if name not in about.values())
        # What comes before all prose, such as front matter, goes under a title that follows it in the chunk.
        at = min(max([start, *(first for first, _ in parts.sentences[:1])]), end - 1)
        passed = bisect_right(layout.headings, at, key=lambda heading: heading[0])
        headings = filter(None, layout.headings[passed - 1][1].values() if passed else ())
        return Chunk(edited(source, made, start, end), start, end, entities, (*about,), (*headings,))

    cuts, first, done = Cuts(source, parts, layout, sizes), 0, 0
    while done < cuts.last:
        first, stop = cuts.following(first, done)
        while sizes.length((found := chunk(*cuts.span(first, stop))).text) > sizes.size:  # with its names
            sooner = cuts.best(first, done, stop - 1)
            if not done < sooner < stop or cuts.ranks[sooner] < min(cuts.ranks[stop], SENTENCE):
                break
            stop = sooner
        yield found
        done = stop
