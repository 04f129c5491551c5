"""The annotator's kernels against slow, obvious versions."""

import functools
import itertools
import re

import numpy as np
import pytest

from coref_kernels.annotation import parser, templates
from coref_kernels.annotation.classifier import decide
from coref_kernels.annotation.network import UNITS, NetworkLayer
from coref_kernels.annotation.tagger import tag_sentences
from coref_kernels.annotation.templates import SLOTS, TEMPLATES
from coref_kernels.base.key_table import find_all
from coref_kernels.jit import kernel
from coref_nb.annotation.learning import Recipe, Trainer
from coref_nb.annotation.tagset import KINDS
from coref_nb.annotation.vocabulary import describe_words, new_sheet
from coref_nb.annotation.weights import WEIGHTS_PATH, bundled_weights
from coref_nb.base.archive import read_archive
from coref_nb.corpus.strings import Strings
from coref_nb.language.tokenising import tokenise

WORD = 2**64


@kernel
def run_decide(sheet, stage, classifier, scratch, allowed, correct, learner):
    if stage == 0:
        templates.add_tag_atoms(sheet, scratch.focus, scratch.keys)
    elif stage == 1:
        templates.add_boundary_atoms(sheet, scratch.focus, scratch.keys)
    else:
        templates.add_entity_atoms(sheet, scratch.focus, scratch.keys)
    return decide(classifier, scratch, allowed, correct, learner)


@kernel
def run_oracle(heads, stack, depth, ahead):
    return parser.cheapest_moves(heads, stack, depth, ahead, len(heads))


@pytest.fixture(scope="module")
def sheet():
    corpus, _, _ = tokenise(["On Monday the old vet, Maria Lopez, sold her two boats to a man from Paris."])
    return new_sheet(describe_words(corpus.strings, bundled_weights().sure_tags), corpus.tokens.word)


def feature_keys(stage, sheet, focus):
    golden, scramble = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93
    keys, listed = [], TEMPLATES[stage.name]
    for template, seed in zip(listed, Strings.of(listed).hashes[1:].tolist(), strict=True):
        atoms = [atom.split(".") for atom in template.split()]
        values = [int(sheet[focus[SLOTS[stage.name].index(slot)]][field]) for slot, field in atoms]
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
    """Move the focus, and give the number of classes that are allowed."""
    random = np.random.default_rng(0)
    for _ in range(count):
        scratch.focus[:] = random.integers(len(sheet), size=len(scratch.focus))
        yield int(random.integers(classes)) + 1


def test_the_bundled_weights_were_trained_with_todays_templates():
    stages, _ = read_archive(WEIGHTS_PATH, "annotator", 1)
    assert {name: sorted(stage["templates"]) for name, stage in stages.items()} == {
        name: sorted(listed) for name, listed in TEMPLATES.items()
    }


@pytest.mark.parametrize(("number", "name"), list(enumerate(["tags", "boundaries", "entities"])))
def test_a_decision_is_the_best_allowed_sum_of_rows(sheet, number, name):
    stage = bundled_weights().stages[name]
    classifier, scratch = stage.with_scratch()
    for allowed in random_situations(sheet, scratch, len(stage.labels)):
        scores = summed_rows(stage, sheet, scratch.focus)
        assert run_decide(sheet, number, classifier, scratch, allowed, 0, None) == scores[:allowed].argmax()
        assert scratch.scores.tolist() == scores.tolist()


def slow_parse(sheet, weights):
    """Parse one surveyed sentence, with every feature looked up for every move. Yields each move's hidden units."""
    stage, size, stack, ahead = weights.stages["parser"], len(sheet) - 1, (), 0
    while ahead < size or len(stack) > 1:
        if not stack:
            stack, ahead = (ahead,), ahead + 1
            continue
        top = stack[-1]
        for token, following in itertools.pairwise([*stack[-2:], ahead]):
            gap = following - token
            sheet["gap"][token] = min(gap, 5) + (gap > 6) + (gap > 10) + (gap > 18)
        later = sheet[["next_noun", "next_verb"]][ahead].tolist() if ahead < size else (-1, -1)
        focus = [*stack[::-1], -1, -1, -1][:4]
        focus += [*range(ahead, ahead + 4), top - 1, top + 1, ahead - 1, *later, size - 1]
        hidden = summed_rows(stage, sheet, np.minimum(focus, size)).clip(0, 1023)
        scores = weights.parser_outputs.astype(int) @ hidden
        move, arc, (stack, ahead) = max(moves_from(stack, ahead, size), key=lambda move: scores[move[0]])
        if arc:
            side, head = "left" if move == parser.LEFT else "right", sheet[arc[1]]
            first = parser.MOVES + (move == parser.RIGHT) * len(stage.labels)
            possible = np.flatnonzero(weights.possible_relations[move, sheet["tag"][top]] >> np.arange(63) & 1).tolist()
            relation = max(possible, key=lambda relation: scores[first + relation])
            sheet["head"][top], sheet["relation"][top] = arc[1], relation
            if side == "left":
                head["left_tag"], head["left_relation"] = sheet["tag"][top], relation
            head[f"{side}s"] |= 1 << relation % 32
            if side == "left" and relation < len(parser.FIRST_RELATIONS):
                head["marker"] = sheet["word"][top]
        yield hidden
    sheet["head"][stack[0]] = stack[0]


@pytest.mark.parametrize("seed", range(8))
def test_the_parser_reuses_sums_of_rows_only_while_they_hold(sheet, seed):
    weights = bundled_weights()
    sheet = sheet[[*np.random.default_rng(seed).permutation(len(sheet) - 1), -1]] if seed else sheet.copy()
    bounds = np.array([0]), np.array([len(sheet) - 1])
    tag_sentences(sheet, *bounds, KINDS, *weights.stages["tags"].with_scratch(), None)
    expected, stack = sheet.copy(), np.zeros(len(sheet), np.int64)
    sums = np.ones((templates.OF_STACK + len(stack), UNITS), np.int16)
    layer = NetworkLayer(weights.parser_outputs, np.zeros(UNITS, np.int16), sums)
    network = weights.possible_relations, *weights.stages["parser"].with_scratch(), layer
    parser.parse_sentences(sheet, *bounds, stack, *network, None, None)
    for field in ("next_noun", "next_verb", "ahead", "enclosed"):
        expected[field] = sheet[field]
    *_, hidden = slow_parse(expected, weights)
    assert sheet.tolist() == expected.tolist()
    assert layer.hidden.tolist() == hidden.tolist()


def test_learning_is_the_margin_perceptron(sheet):
    recipe = Recipe(epochs=1, dropout=0, mistakes_for_row=1, capacity=10_000, kept=10_000, margin=5)
    trainer = Trainer("tags", "abcde", np.zeros(0), recipe)
    classifier, scratch = trainer.stage.with_scratch()
    weights = {}
    for step, _ in enumerate(random_situations(sheet, scratch, 5, count=200)):
        rows = [weights.setdefault(key, np.zeros(5)) for key in feature_keys(trainer.stage, sheet, scratch.focus)]
        scores, right = sum(rows), step % 5
        assert run_decide(sheet, 0, classifier, scratch, 5, right, trainer.learner) == scores.argmax()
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
    rows = describe_words(Strings.of(words), bundled_weights().sure_tags)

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
