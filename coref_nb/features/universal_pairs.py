"""What the universal profile's pair kernel reads."""

import numpy as np

from coref_kernels.features.universal import GRAMMAR_OF_MENTION, compare_universally
from coref_kernels.jit import Array
from coref_nb.features.graph import Graph
from coref_nb.language.universal import AGREEMENT
from coref_nb.mentions.mention_set import MentionSet

_OF_LEMMA = ("beginning", "ending", "letters")
_OF_HEAD = ("form", "label", "subject", "higher_subject", "modified", "report", "sayer", "hearer")


def fill_universal_pairs(graph: Graph, pairs: Array) -> None:
    mentions, arcs = graph.mentions, graph.arcs
    grammar = mentions.once(_grammar)
    compare_universally(mentions.text.tokens, mentions.rows, grammar, arcs.antecedent, arcs.anaphor, pairs)


def _grammar(mentions: MentionSet) -> Array:
    text, grammar = mentions.text, np.zeros(len(mentions), GRAMMAR_OF_MENTION)
    for names, tokens in ((_OF_LEMMA, mentions["anchor"]), (_OF_HEAD, mentions.head)):
        for name in names:
            grammar[name] = text.column(name)[tokens]
    for name in AGREEMENT:
        grammar[name] = mentions[name]
    # Speech often goes on after the sentence that reports it.
    report = text.column("report")[:-1]
    reported = np.flatnonzero(report >= 0)
    _, first = np.unique(report[reported], return_index=True)
    openings = np.sort(reported[first])
    grammar["reports_before"] = before = np.searchsorted(openings, mentions.head, "right")
    grammar["last_sayer"] = np.append(text.column("sayer")[openings], -1)[before - 1]
    return grammar
