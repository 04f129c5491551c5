"""How many of resolved text's replacements are right, as `--min-confidence` moves.

    python bench/replacements.py GUM_DEV.conllu [--model MODEL]... [--plot docs/replacements.png]

The documents are resolved as raw text. A replacement of a third-person pronoun is right if the pronoun and the
cluster's representative belong to one gold entity. Recall counts the pronouns whose entity has a name or a noun.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

import coref_nb
from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets, offsets_of
from coref_nb.corpus.columns import Corpus
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.rewriting import DEFAULT_MIN_CONFIDENCE, Rewriting

THIRD_PERSON = re.compile("he|him|his|she|hers?|its?|they|them|theirs?", re.IGNORECASE)
LINES = (0, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 0.95)


def as_written(corpus: Corpus) -> LocatedCorpus:
    """The corpus's texts, with blank lines between paragraphs, and with its mentions."""
    return replace(LocatedCorpus.spelled_out(corpus, paragraphs=True), corpus=corpus)


def _gold_spans(gold: LocatedCorpus) -> Iterator[tuple[Array, Array, Array]]:
    mentions = gold.corpus.mentions
    columns = (gold.char_start[mentions.start], gold.char_end[mentions.end - 1], mentions.entity)
    for first, stop in pairwise(group_offsets(mentions.document, len(gold.texts))):
        start, end, entity = (column[first:stop] for column in columns)
        yield start, end, entity


def gold_entities(table: MentionTable, gold: LocatedCorpus) -> Array:
    """For each mention, that of the gold mention over its head that it overlaps best, or -1. A pronoun must be one."""
    meant = np.full(len(table.records), -1)
    for (first, stop), (start, end, entity) in zip(pairwise(table.bounds), _gold_spans(gold), strict=True):
        own = table.records[first:stop, None]
        overlap = (np.minimum(own["end"], end) - np.maximum(own["start"], start)) / (
            np.maximum(own["end"], end) - np.minimum(own["start"], start)
        )
        overlap *= (start <= own["head_start"]) & (own["head_start"] < end)
        overlap *= (own["kind"] != Kind.PRONOUN) | (overlap == 1)
        meant[first:stop] = np.where(overlap.max(axis=1) > 0, entity[overlap.argmax(axis=1)], -1)
    return meant


def are_right(table: MentionTable, gold: LocatedCorpus) -> Array:
    """For each mention, whether it and its representative are one entity."""
    meant = gold_entities(table, gold)
    return (meant >= 0) & (meant == meant[table.base + table.records["representative"]])


def replaceable_count(gold: LocatedCorpus) -> int:
    corpus, mentions = gold.corpus, gold.corpus.mentions
    tags = [corpus.strings[tag] in ("NOUN", "PROPN", "NUM", "ADJ") for tag in corpus.tokens.universal_tag]
    nouns = offsets_of(tags)
    is_named = np.isin(mentions.entity, mentions.entity[nouns[mentions.end] > nouns[mentions.start]])
    spans = zip(mentions.start[is_named], mentions.end[is_named], strict=True)
    return sum(THIRD_PERSON.fullmatch(corpus.text(start, end)) is not None for start, end in spans)


class Judged(NamedTuple):
    confidence: Array
    is_right: Array
    possible: int

    def at(self, line: float) -> tuple[float, float]:
        """Precision and recall, in percent."""
        made = self.confidence >= line
        right = self.is_right[made].sum()
        return 100 * right / max(made.sum(), 1), 100 * right / self.possible

    def report(self) -> str:
        lines = ["line  precision  recall"]
        lines += ["{:4.2f}  {:9.1f}  {:6.1f}".format(line, *self.at(line)) for line in LINES]
        lines.append("confidence  right  replacements")
        for low in np.arange(5) / 5:
            if (band := (low <= self.confidence) & (self.confidence <= low + 0.2)).any():
                lines.append(
                    f"{self.confidence[band].mean():10.2f}  {self.is_right[band].mean():5.2f}  {band.sum():12}"
                )
        return "\n".join(lines)


def judged(resolver: coref_nb.Resolver, gold: LocatedCorpus) -> Judged:
    table = MentionTable.of(resolver.locate(gold.texts))
    texts = zip(table.bounds.tolist(), Rewriting(min_confidence=0).edits(table), strict=False)
    made = {first + row: edits[0].confidence for first, own in texts for row, edits in own.items() if edits}
    return Judged(np.array([*made.values()]), are_right(table, gold)[[*made]], replaceable_count(gold))


def plot(curves: dict[str, Judged], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        precision, recall = np.array([curve.at(line) for line in np.linspace(0, 0.96, 97)]).T
        [drawn] = axes.plot(recall, precision, label=name)
        for line in (0, DEFAULT_MIN_CONFIDENCE, 0.75, 0.9):
            point = curve.at(line)[::-1]
            axes.plot(*point, "o", color=drawn.get_color())
            label = f"{line} (default)" if line == DEFAULT_MIN_CONFIDENCE else str(line)
            axes.annotate(label, point, (5, 4), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Recall (%)", ylabel="Precision (%)", title="Replacements by --min-confidence")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--model", action="append", default=[], help="a model to measure beside the default one")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    gold = as_written(coref_nb.read(options.gold))
    curves = {model or "default": judged(coref_nb.load(model), gold) for model in [None, *options.model]}
    for name, curve in curves.items():
        print(name, curve.report(), sep="\n")
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
