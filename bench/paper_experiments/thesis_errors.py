"""The thesis's tables of the mistakes that its learner makes."""

import numpy as np

from coref_kernels.linking.decoding import Label, choose_arcs
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import describe
from coref_nb.training.cascade import Cascade
from coref_nb.training.gold import Gold
from paper_experiments import published
from paper_experiments.head_tags import count_head_tags
from paper_experiments.report import Report, commonest
from paper_experiments.runs import Runner
from paper_experiments.thesis import PRESET


def wrong_parents(runner: Runner, report: Report) -> None:
    """Compare the predicted and the constrained trees of the training corpus after one epoch."""
    ((_, (graph, scores), labels, _),) = Cascade(
        runner.train, runner.configs(PRESET, epochs=1)[0], threads=runner.threads
    ).stages()
    arcs, is_correct = graph.arcs, labels == Label.CORRECT
    predicted, _ = choose_arcs(arcs.offsets, scores)
    constrained, _ = choose_arcs(arcs.offsets, np.where(is_correct, scores, -np.inf))
    columns = arcs.antecedent[predicted], arcs.antecedent[constrained], arcs.anaphor[predicted]
    counts = count_head_tags(graph.mentions, *(column[~is_correct[predicted]] for column in columns))
    header = ("Predicted parent, correct parent, anaphor", "%", "Published %")
    report.table("Table 4.10: wrong parents after one epoch", header, commonest(counts, published.WRONG_PARENTS))


def linked_singletons(runner: Runner, report: Report) -> None:
    text, predicted = analyse(runner.dev), runner.runs(PRESET)[0].response.mentions
    mentions = describe(text, predicted.start, predicted.end)
    entities = Gold.of(runner.dev.mentions, text, np.zeros(len(runner.dev), np.bool_)).entities(mentions)
    counts = count_head_tags(mentions, np.flatnonzero(entities < 0))
    rows = commonest(counts, published.LINKED_SINGLETONS, most=5)
    report.table("Table 4.11: singletons that were put in a cluster", ("Head", "%", "Published %"), rows)
