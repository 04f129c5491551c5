"""A text's result is its own: wherever it was cut, and whatever stands beside it in a batch."""

import random
import re

import pytest

import coref_nb
from command_line import ROOT

PROSE = re.sub(r"\[\d+ |\]", "", (ROOT / "scripts" / "sample_text.txt").read_text(encoding="utf-8"))
# Openings and endings that a reader which overran a document's edge would take for its own.
EDGES = [
    *("I am.", "who left", "running late", "'s dog", "said Omar.", '" she said', "Lopez", "and Ana were", "Jr.", "the"),
    *("Dear Tom,", "Ann: Hello", "> Thanks,\nBea", "Mrs.", "of Ohio", '"', "(BOH)", "himself", "that it rains", ""),
]


def everything(result):
    mentions = [(m.start, m.end, m.cluster, m.confidence) for m in result.mentions]
    return mentions, [(*edit, edit.confidence) for edit in result.edits], repr(result.quotations)


def cut_anywhere(chance):
    start = chance.randrange(len(PROSE))
    text = PROSE[start : start + chance.choice([10, 40, 150, 400])]
    text = text.partition(" ")[2].rpartition(" ")[0] if chance.random() < 0.8 else text
    return " ".join([chance.choice(EDGES), text, chance.choice(EDGES)][chance.randrange(2) : chance.randrange(2, 4)])


@pytest.mark.parametrize("seed", range(2))
def test_a_text_has_the_same_result_beside_any_neighbours(seed):
    chance, resolver = random.Random(seed), coref_nb.load(singletons=True, min_confidence=0)
    texts = [cut_anywhere(chance) for _ in range(200)]
    alone = [everything(resolver.resolve(text)) for text in texts]
    assert sum(bool(edits) for _, edits, _ in alone) > 20
    for _ in range(5):
        batch = [each for text in texts for each in (text, chance.choice(EDGES + texts[:20]))]
        assert [everything(result) for result in resolver.pipe(batch)][::2] == alone
