"""The thesis's tables of what its rules and sieves propose, before any learning."""

import statistics
from collections import Counter
from collections.abc import Iterator

import numpy as np

import coref_nb
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_nb import Config, Corpus
from coref_nb.config import THESIS_SIEVES
from coref_nb.mentions.document import analyse
from coref_nb.mentions.lexicon import with_attributes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.clustering import cluster
from coref_nb.model.decoding import Links
from coref_nb.model.detection import propose
from coref_nb.model.graphs import link_blocks
from coref_nb.model.prediction import with_predictions
from coref_nb.training.gold import Gold
from paper_experiments import published
from paper_experiments.head_tags import count_head_tags
from paper_experiments.report import METRIC_NAMES, Report, commonest
from paper_experiments.runs import ALL_ARCS, Runner, score

_SIEVED = coref_nb.preset("sparse-tree")
_UNSIEVED = _SIEVED.replace(**ALL_ARCS)


def _detected(corpus: Corpus) -> tuple[MentionSet, Gold]:
    text = analyse(corpus)
    spans = propose(text, _SIEVED)
    mentions = with_attributes(spans, np.zeros(len(spans), np.uint8), trusts_names=False)
    return mentions, Gold.of(corpus.mentions, text, np.zeros(len(corpus), np.bool_))


def _arcs(mentions: MentionSet, gold: Gold, config: Config) -> Iterator[tuple[Array, Array]]:
    """Blocks of (antecedent, anaphor) rows without the root's arcs, each with a mask of the correct ones."""
    entities = gold.entities(mentions)
    for arcs in link_blocks(mentions, config):
        pairs = np.column_stack((arcs.antecedent, arcs.anaphor))[arcs.antecedent != ROOT]
        earlier, later = entities[pairs].T
        yield pairs, (earlier == later) & (later >= 0)


def mention_detection(runner: Runner, report: Report) -> None:
    rows = []
    for name, corpus in (("dev", runner.dev), ("train", runner.train)):
        mentions, gold = _detected(corpus)
        total, correct = len(gold.mentions), int(np.count_nonzero(gold.entities(mentions) >= 0))
        ratios = correct / total, correct / len(mentions), 2 * correct / (total + len(mentions))
        percentages = " / ".join(f"{100 * ratio:.1f}" for ratio in ratios)
        rows.append((name, total, len(mentions), correct, percentages, published.MENTIONS_BEFORE_CLUSTERING[name]))
    header = ("Corpus", "Gold", "Extracted", "Correct", "R / P / F1", "Published")
    report.table("Table 4.3: mentions before clustering", header, rows)


def sieves(runner: Runner, report: Report) -> None:
    """The recall of a system that takes every correct arc and no other."""
    mentions, gold = _detected(runner.dev)
    unlinked, certain = np.full(len(mentions), ROOT, np.int32), np.ones(len(mentions), np.float32)
    rows = []
    for numbers, expected in published.SIEVE_RECALL.items():
        config = _SIEVED.replace(sieves=[THESIS_SIEVES[number - 1] for number in numbers]) if numbers else _UNSIEVED
        blocks = [(len(pairs), pairs[correct]) for pairs, correct in _arcs(mentions, gold, config)]
        joins = np.concatenate([correct for _, correct in blocks])
        clusters, _ = cluster(mentions, Links(unlinked, certain, joins), certain, may_cross=True)
        scores = score(runner.dev, with_predictions(runner.dev, clusters))
        recalls = [getattr(scores, metric).recall for metric in METRIC_NAMES]
        name, arcs = ", ".join(map(str, numbers)) or "None", sum(size for size, _ in blocks)
        rows.append((name, arcs, len(joins), *recalls, statistics.fmean(recalls), expected))
    header = ("Sieves", "Arcs", "Correct arcs", *METRIC_NAMES.values(), "Mean", "Published mean")
    report.table("Table 4.5: recall of the sieves", header, rows)


def sieve_errors(runner: Runner, report: Report) -> None:
    mentions, gold = _detected(runner.dev)
    wrong, missed = Counter[str](), Counter[str]()
    for pairs, correct in _arcs(mentions, gold, _UNSIEVED):
        missed += count_head_tags(mentions, *pairs[correct].T)
    for pairs, correct in _arcs(mentions, gold, _SIEVED):
        wrong += count_head_tags(mentions, *pairs[~correct].T)
        missed -= count_head_tags(mentions, *pairs[correct].T)
    header = ("Antecedent, anaphor", "%", "Published %")
    report.table("Table 4.9: wrong arcs that the sieves propose", header, commonest(wrong, published.WRONG_ARCS))
    report.table("Table 4.9: correct arcs that the sieves miss", header, commonest(missed, published.MISSED_ARCS))
