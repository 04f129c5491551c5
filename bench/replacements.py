"""How many of resolved text's replacements are right, in each kind of text, as `--min-confidence` moves.

    python bench/replacements.py DATA [--model MODEL]... [--plot docs/replacements.png]

DATA holds gum/dev.conllu.gz, and dev.jsonl.gz in tne, masc, craft and canard. All are resolved as raw text. A
replacement of a third-person pronoun is right if its gold entity has the representative's head, or the same words, as
a mention. Recall counts the pronouns whose entity has a name or a noun. The JSON corpora label only some pronouns, and
only those are judged. In CANARD a person rewrote each conversation's last turn to stand alone: our first replacement
there is right if they too added its head or a capitalised word of it.
"""

import argparse
import gzip
import json
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import coref_nb
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets
from coref_nb.corpus.columns import Corpus
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.rewriting import DEFAULT_MIN_CONFIDENCE

THIRD_PERSON = re.compile("he|him|his|she|hers?|its?|they|them|theirs?", re.IGNORECASE)
PRONOUN = re.compile(f"({THIRD_PERSON.pattern}|i|me|my|we|us|our|your?|this|that|these|those)(sel(f|ves))?", re.I)
THRESHOLDS = (0, 0.5, DEFAULT_MIN_CONFIDENCE, 0.8, 0.9)


class Key:
    """One text's gold mentions, as characters."""

    def __init__(self, text: str, mentions: list[Any], is_partial: bool) -> None:
        self.text, self.is_partial = text, is_partial
        self.start, self.end, self.entity = np.array(mentions, int).reshape(-1, 3).T
        self.worded = {(text[start:end].lower(), entity) for start, end, entity in mentions}
        named = {entity for words, entity in self.worded if not PRONOUN.fullmatch(words)}
        self.possible = sum(bool(THIRD_PERSON.fullmatch(text[a:b])) and entity in named for a, b, entity in mentions)

    def entity_at(self, start: int, end: int, head: int) -> int:
        """That of the gold mention over the head which overlaps the span best, or -1. A pronoun must be a mention."""
        overlap = np.minimum(end, self.end) - np.maximum(start, self.start)
        overlap = overlap / (np.maximum(end, self.end) - np.minimum(start, self.start))
        overlap *= (
            (self.start <= head) & (head < self.end) & ((overlap == 1) | (not PRONOUN.fullmatch(self.text[start:end])))
        )
        return int(self.entity[overlap.argmax()]) if overlap.any() else -1

    def verdict(self, mention: tuple[int, int, int], name: tuple[int, int, int]) -> bool | None:
        """Whether a name may stand for a mention, or None if the key does not tell. Each is (start, end, head)."""
        if (entity := self.entity_at(*mention)) < 0:
            return None if self.is_partial else False
        return entity == self.entity_at(*name) or (self.text[name[0] : name[1]].lower(), entity) in self.worded


def as_written(corpus: Corpus) -> LocatedCorpus:
    """The corpus's texts, with blank lines between paragraphs, and with its mentions."""
    return replace(LocatedCorpus.spelled_out(corpus, paragraphs=True), corpus=corpus)


def keys_of(gold: LocatedCorpus, is_partial: Array | bool = False) -> list[Key]:
    mentions = gold.corpus.mentions
    rows = np.column_stack((gold.char_start[mentions.start], gold.char_end[mentions.end - 1], mentions.entity)).tolist()
    bounds = pairwise(group_offsets(mentions.document, len(gold.texts)))
    flags = np.broadcast_to(is_partial, len(gold.texts))
    return [Key(text, rows[slice(*own)], flag) for text, own, flag in zip(gold.texts, bounds, flags, strict=True)]


def json_rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))


def clusters_of(row: dict[str, Any]) -> list[list[Any]]:
    """A pronoun that refers to nothing is an entity of its own."""
    return [*row["clusters"], *([span] for span in row.get("non_referring", ()))]


def read_keys(path: Path) -> list[Key]:
    if ".jsonl" not in path.name:
        return keys_of(as_written(coref_nb.read(path)))
    rows = json_rows(path)
    return [Key(row["text"], [(*s, n) for n, own in enumerate(clusters_of(row)) for s in own], True) for row in rows]


class Judged(NamedTuple):
    confidence: Array
    is_right: Array
    possible: int
    first_of: Array | None = None  # in a conversation only the first replacement that is made counts

    def at(self, threshold: float) -> tuple[float, float]:
        """Precision and recall, in percent."""
        made = np.flatnonzero(self.confidence >= threshold)
        made = made if self.first_of is None else made[np.unique(self.first_of[made], return_index=True)[1]]
        right = self.is_right[made].sum()
        return 100 * right / max(len(made), 1), 100 * right / self.possible


def judged(resolver: coref_nb.Resolver, keys: list[Key]) -> Judged:
    rows = []
    for key, result in zip(keys, resolver.with_options(min_confidence=0).pipe(key.text for key in keys), strict=True):
        for edit in result.edits:
            name = result.clusters[edit.cluster].representative
            place = name.start, name.end, name.start + name.text.find(name.head)
            if THIRD_PERSON.fullmatch(key.text[edit.start : edit.end]):
                rows.append((edit.confidence, key.verdict((edit.start, edit.end, edit.start), place)))
    confidence, is_right = np.array([row for row in rows if row[1] is not None]).T
    return Judged(confidence, is_right, sum(key.possible for key in keys))


def judged_in_chat(resolver: coref_nb.Resolver, conversations: list[dict[str, Any]]) -> Judged:
    def words(text: str) -> set[str]:
        return set(re.findall(r"\w\w+", text.lower()))

    rows, possible, eager = [], 0, resolver.with_options(min_confidence=0)
    for row in conversations:
        asked, rewritten = words(row["turns"][-1][1]), words(row["rewrite"])
        if any(map(THIRD_PERSON.fullmatch, asked)) and not any(map(THIRD_PERSON.fullmatch, rewritten)):
            result, possible = eager.resolve_dialogue(map(tuple, row["turns"])), possible + 1
            for edit in (edit for edit in result.edits if edit.start >= result.turns[-1].start):
                ours = [result.clusters[edit.cluster].representative.head, *re.findall(r"\b[A-Z]\w+", edit.text)]
                rows.append((edit.confidence, bool(words(" ".join(ours)) & rewritten - asked - {"the"}), possible))
    confidence, is_right, conversation = np.array(rows).T
    return Judged(confidence, is_right, possible, conversation)


def means(curves: dict[str, Judged], threshold: float) -> Array:
    return np.asarray(np.mean([curve.at(threshold) for curve in curves.values()], axis=0))


def report(curves: dict[str, Judged]) -> str:
    lines = ["precision/recall at " + "".join(f"{threshold:12}" for threshold in THRESHOLDS) + "  overconfidence"]
    for name, curve in curves.items():
        cells = ("{:7.1f}/{:4.1f}".format(*curve.at(threshold)) for threshold in THRESHOLDS)
        lines.append(f"{name:20}{''.join(cells)}{100 * (curve.confidence - curve.is_right).mean():16.1f}")
    cells = ("{:7.1f}/{:4.1f}".format(*means(curves, threshold)) for threshold in THRESHOLDS)
    return "\n".join([*lines, f"{'mean':20}{''.join(cells)}"])


def plot(of_models: dict[str, dict[str, Judged]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, curves in of_models.items():
        precision, recall = np.array([means(curves, threshold) for threshold in np.linspace(0, 0.92, 93)]).T
        [drawn] = axes.plot(recall, precision, label=name)
        for threshold in (0, 0.5, DEFAULT_MIN_CONFIDENCE, 0.9):
            point = means(curves, threshold)[::-1]
            axes.plot(*point, "o", color=drawn.get_color())
            label = f"{threshold} (default)" if threshold == DEFAULT_MIN_CONFIDENCE else str(threshold)
            axes.annotate(label, point, (5, 4), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Mean recall (%)", ylabel="Mean precision (%)", title="Replacements by --min-confidence")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append", default=[], help="a model to measure beside the fast one")
    parser.add_argument("--plot", type=Path)
    options, of_models = parser.parse_args(), {}
    files = "gum/dev.conllu.gz", "tne/dev.jsonl.gz", "masc/dev.jsonl.gz", "craft/dev.jsonl.gz"
    keys = {file.partition("/")[0]: read_keys(options.data / file) for file in files}
    for model in [None, *options.model]:
        resolver = coref_nb.load(model)
        curves = of_models[model or "fast"] = {name: judged(resolver, own) for name, own in keys.items()}
        curves["canard"] = judged_in_chat(resolver, json_rows(options.data / "canard" / "dev.jsonl.gz"))
        print(model or "fast", report(curves), sep="\n")
    if options.plot:
        plot(of_models, options.plot)


if __name__ == "__main__":
    main()
