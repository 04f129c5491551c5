"""The measure of replacements, and the fitting of their confidence."""

import numpy as np
import pytest

import coref_nb
from command_line import ROOT
from coref_nb.resolver.confidence import FACTS
from resolver_support import few_documents


@pytest.fixture(autouse=True)
def importable_scripts(monkeypatch):
    for folder in ("bench", "scripts"):
        monkeypatch.syspath_prepend(ROOT / folder)


def test_a_higher_line_trades_recall_for_precision():
    from replacements import as_written, judged, keys_of

    gold = as_written(few_documents())
    assert gold.texts[-1][gold.char_start[-1] : gold.char_end[-1]] == gold.corpus.strings[gold.corpus.tokens.word[-1]]
    curve = judged(coref_nb.load(), keys_of(gold))
    (precision, recall), (sure_precision, sure_recall) = curve.at(0), curve.at(0.9)
    assert 50 < precision <= sure_precision and 0 < sure_recall < recall <= 100


def test_boosting_finds_the_facts_that_matter(monkeypatch):
    import fit_replacements

    monkeypatch.setattr(fit_replacements, "TREES", 30)
    evidence = np.random.default_rng(0).random((1500, len(FACTS)), np.float32)
    is_right = (evidence[:, 3] > 0.3) & (evidence[:, 7] < 0.6)
    examples = fit_replacements.Examples(evidence[:1000], is_right[:1000], np.ones(1000, bool), np.ones(1000))
    assert np.mean((fit_replacements.boosted(examples, 0).log_odds(evidence[1000:]) > 0) == is_right[1000:]) > 0.9
