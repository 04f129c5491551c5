"""The annotator's kernels against slow, obvious versions."""

import functools
import itertools
import re

import numpy as np
import pytest

from coref_kernels.annotation import parser
from coref_kernels.annotation.classifier import decide
from coref_kernels.annotation.network import UNITS, NetworkLayer, activate, choose
from coref_kernels.annotation.sheet import FIELDS, spell
from coref_kernels.base.key_table import find_all
from coref_kernels.jit import kernel
from coref_nb.annotation.learning import Recipe, Trainer
from coref_nb.annotation.templates import SLOTS, TEMPLATES
from coref_nb.annotation.vocabulary import describe_words, new_sheet, sheet_of
from coref_nb.annotation.weights import bundled_weights
from coref_nb.corpus.strings import Strings
from coref_nb.language.tokenising import tokenise

WORD = 2**64


@kernel
def run_decide(sheet, classifier, scratch, allowed, correct, learner):
    return decide(sheet, classifier, scratch, allowed, correct, learner)


@kernel
def run_network(sheet, classifier, scratch, layer, allowed, learner):
    activate(sheet, classifier, scratch, layer.hidden, learner)
    return choose(layer, 0, allowed)


@kernel
def run_oracle(heads, stack, depth, ahead):
    return parser.cheapest_moves(heads, stack, depth, ahead, len(heads))


@pytest.fixture(scope="module")
def sheet():
    corpus, _, _ = tokenise(["On Monday the old vet, Maria Lopez, sold her two boats to a man from Paris."])
    return new_sheet(describe_words(corpus.strings, bundled_weights().sure_tags), corpus.tokens.word)


def feature_keys(stage, sheet, focus):
    golden, scramble = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93
    keys = []
    for template, seed in zip(stage.templates, Strings.of(stage.templates).hashes[1:].tolist(), strict=True):
        atoms = [atom.split(".") for atom in template.split()]
        values = [int(sheet.rows[focus[SLOTS[stage.name].index(slot)]][field]) for slot, field in atoms]
        a, b, c, d = [*values, 0, 0, 0][:4]
        key = ((a + (b << 32) + seed + golden) * scramble + (c + (d << 32)) * golden) % WORD
        key = (key ^ key >> 32) * scramble % WORD
        keys.append(key ^ key >> 32)
    return keys


def summed_rows(stage, sheet, focus):
    rows = find_all(stage.features, np.array(feature_keys(stage, sheet, focus), np.uint64))
    assert rows.any()
    return stage.weights[rows].astype(int).sum(axis=0)


def random_situations(sheet, scratch, classes, count=40):
    random = np.random.default_rng(0)
    for _ in range(count):
        scratch.focus[:] = random.integers(len(sheet.rows), size=len(scratch.focus))
        allowed = sorted(set(random.integers(classes, size=6).tolist()))
        yield allowed, sum(1 << choice for choice in allowed)


def test_the_bundled_weights_were_trained_with_todays_templates():
    assert {name: stage.templates for name, stage in bundled_weights().stages.items()} == TEMPLATES


@pytest.mark.parametrize("name", ["tags", "boundaries", "entities"])
def test_a_decision_is_the_best_allowed_sum_of_rows(sheet, name):
    stage = bundled_weights().stages[name]
    classifier, scratch = stage.with_scratch()
    for allowed, mask in random_situations(sheet, scratch, len(stage.labels)):
        scores = summed_rows(stage, sheet, scratch.focus)
        assert run_decide(sheet, classifier, scratch, mask, mask, None) == max(allowed, key=scores.__getitem__)
        assert scratch.scores.tolist() == scores.tolist()


def test_the_network_is_exactly_a_matrix_product_of_rectified_sums(sheet):
    weights = bundled_weights()
    stage, layer = weights.stages["parser"], NetworkLayer(weights.parser_outputs, np.zeros(UNITS, np.int16))
    classifier, scratch = stage.with_scratch()
    for allowed, mask in random_situations(sheet, scratch, 50):
        scores = layer.outputs.astype(int) @ summed_rows(stage, sheet, scratch.focus).clip(0, 1023)
        best = max(allowed, key=scores.__getitem__)
        assert run_network(sheet, classifier, scratch, layer, mask, None) == (best, scores[best])


def test_learning_is_the_margin_perceptron(sheet):
    recipe = Recipe(epochs=1, dropout=0, mistakes_for_row=1, capacity=10_000, kept=10_000, margin=5)
    trainer = Trainer("tags", "abcde", np.zeros(0), recipe)
    classifier, scratch = trainer.stage.with_scratch()
    weights = {}
    for step, _ in enumerate(random_situations(sheet, scratch, 5, count=200)):
        rows = [weights.setdefault(key, np.zeros(5)) for key in feature_keys(trainer.stage, sheet, scratch.focus)]
        scores, right = sum(rows), step % 5
        assert run_decide(sheet, classifier, scratch, 0b11111, 1 << right, trainer.learner) == scores.argmax()
        wrong = max((choice for choice in range(5) if choice != right), key=scores.__getitem__)
        if scores[right] < scores[wrong] + recipe.margin:
            for row in rows:
                row[[right, wrong]] += 1, -1


def moves_from(stack, ahead, size):
    """Each legal move, with the arc that it makes and the state that it leads to."""
    if ahead < size:
        yield parser.SHIFT, None, ((*stack, ahead), ahead + 1)
    if ahead < size and stack:
        yield parser.LEFT, (stack[-1], ahead), (stack[:-1], ahead)
    if len(stack) > 1:
        yield parser.RIGHT, (stack[-1], stack[-2]), (stack[:-1], ahead)


def trees_from(stack, ahead, size):
    if ahead == size and len(stack) == 1:
        yield ((stack[0], -1),)
    for _, arc, state in moves_from(stack, ahead, size):
        yield from ((*rest, arc) if arc else rest for rest in trees_from(*state, size))


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_the_oracle_allows_just_the_moves_that_lead_to_the_gold_tree(size):
    for gold in {frozenset(tree) for tree in trees_from((), 0, size)}:
        heads = np.array([head for _, head in sorted(gold)], np.int32)

        @functools.cache
        def gains(stack, ahead, gold=gold):
            """For each move, the most gold arcs that it and later moves can make."""
            return {
                move: (arc in gold) + max(gains(*state).values(), default=state[0] == (dict(map(reversed, gold))[-1],))
                for move, arc, state in moves_from(stack, ahead, size)
            }

        pending = [((0,), 1)]
        for stack, ahead in pending:
            best = gains(stack, ahead)
            good = {move for move, gain in best.items() if gain == max(best.values())}
            if stack and ahead < size:
                assert run_oracle(heads, np.array(stack), len(stack), ahead) == sum(1 << move for move in good)
            pending += [state for move, _, state in moves_from(stack, ahead, size) if move in good]


def test_words_share_a_shape_just_when_their_patterns_agree():
    words = "boat Boat BOAT Émile émile Łukasz a A 7 1999 123456 3.5 12.5 McKay x-ray ’s 's “ \" U.S.".split()
    strings = Strings.of(words)
    rows = sheet_of(np.zeros((len(strings), len(FIELDS)), np.uint32)).rows
    spell(strings.data, strings.offsets, rows)

    def pattern(word):
        kinds = "".join("X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else c for c in word)
        return re.sub(r"(dddd)d+|([^d])\2{2,}", r"\1\2\2", kinds.replace("’", "'").replace("“", '"'))

    for (first, one), (second, other) in itertools.combinations(zip(words, rows[1:], strict=True), 2):
        assert (one["shape"] == other["shape"]) == (pattern(first) == pattern(second)), (first, second)
        assert (
            (one["suffix2"] == other["suffix2"]) == (first[-2:].lower() == second[-2:].lower())
            or not first.isascii()
            or not second.isascii()
        )
