"""The score for zero anaphora."""

import json
import random
from collections import Counter

import pytest

from command_line import run
from coref_nb import confidence_intervals, read, read_sample, score
from coref_nb.scoring.scores import TALLIES

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")


def saved(path, *documents):
    """A document is a list of (is a zero, entity or None), one sentence each."""
    lines = []
    for number, document in enumerate(documents):
        lines += [f"# newdoc id = d{number}", "# global.Entity = eid-etype-head-other"]
        for is_zero, entity in document:
            misc = "_" if entity is None else f"Entity=(d{number}.e{entity}--1)"
            lines.append(f"1\tw\t_\t_\t_\t_\t0\troot\t_\t{'_' if is_zero else misc}")
            lines += [f"1.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\t{misc}"] * is_zero + [""]
    path.write_text("\n".join(lines) + "\n")
    return path


def by_definition(zeros, key, response):
    def antecedents(side, at):
        return {earlier for earlier in range(at) if side[at] is not None and side[earlier] == side[at]}

    pairs = [(antecedents(key, at), antecedents(response, at)) for at, is_zero in enumerate(zeros) if is_zero]
    resolved = sum(bool(due & given) for due, given in pairs)
    return [resolved, sum(bool(due) for due, _ in pairs), resolved, sum(bool(given) for _, given in pairs)]


@pytest.mark.parametrize("singletons", ["keep", "drop"])
def test_counts_equal_the_definition(tmp_path, singletons):
    chance = random.Random(0)
    cases = [[chance.choices(values, k=9) for values in ([True, False], *[[None, 1, 2, 3]] * 2)] for _ in range(100)]
    key, response = (
        saved(tmp_path / f"{side}.conllu", *(zip(case[0], case[side], strict=True) for case in cases))
        for side in (1, 2)
    )
    counts = score(key, response, singletons=singletons).counts[:, TALLIES.index("zero")]
    assert counts.tolist() == [by_definition(*case) for case in cases]


def test_a_worked_example_on_the_command_line(tmp_path):
    zeros = [False, False, True, True, True, True]  # resolved, linked wrongly, missed, and not in the key
    key = saved(tmp_path / "key.conllu", zip(zeros, [1, 2, 1, 2, 1, None], strict=True))
    response = saved(tmp_path / "response.conllu", zip(zeros, [1, 2, 1, 1, None, None], strict=True))
    assert json.loads(run("score", key, response, "--json").stdout)["zero"] == pytest.approx(
        {"recall": 100 / 3, "precision": 50, "f1": 40}
    )
    assert "Zeros" in run("score", key, response, "--per-document", "--intervals", "--compare", key).stdout
    assert score(key, saved(response, zip(zeros, [1, 2, 1, 1, None, 2], strict=True))).zero.precision == pytest.approx(
        100 / 3
    )


def test_it_is_reported_only_where_there_are_zeros():
    scores = score(read_sample(), read_sample())
    assert "zero" not in scores.to_dict() and "zero" not in confidence_intervals(scores, samples=2)


def test_a_key_resolves_its_own_zeros(shared_data):
    key = read(shared_data / "languages" / "cs_faust" / "dev.conllu.gz")
    assert score(key, key).zero == (100, 100, 100)


def with_zeros(path, *sentences):
    """A sentence lists its zeros as (relation, entity). A noun of entity 1 and one of entity 2 come first."""
    lines = ["# newdoc id = d", "# global.Entity = eid-etype-head-other"]
    for entity in (1, 2):
        lines += [f"1\tw\t_\t_\t_\t_\t0\troot\t_\tEntity=(e{entity}--1)", ""]
    for zeros in sentences:
        lines.append("1\tw\t_\t_\t_\t_\t0\troot\t_\t_")
        for rank, (arc, entity) in enumerate(zeros, 1):
            lines.append(f"1.{rank}\t_\t_\t_\t_\t_\t_\t_\t{arc}\t{f'Entity=(e{entity}--1)' if entity else '_'}")
        lines.append("")
    path.write_text("\n".join(lines) + "\n")
    return path


def test_a_zero_in_the_same_position_is_preferred_to_the_aligned_one(tmp_path):
    key = with_zeros(tmp_path / "key.conllu", [("1:nsubj", 1), ("1:obj", 2)])
    scores = score(key, with_zeros(tmp_path / "response.conllu", [("1:obj", 2), ("1:nsubj", 1)]))
    assert (scores.zero.f1, scores.conll) == (0, 100)


def test_of_mentions_with_one_start_the_shorter_comes_first(tmp_path):
    rows = ["1\tw\t_\t_\t_\t_\t0\troot\t_\t_", "1.1" + "\t_" * 7 + "\t1:obj\tEntity=(e1--2(e1--1)"]
    rows += ["2\tw\t_\t_\t_\t_\t1\tobj\t_\tEntity=e1)"]
    (key := tmp_path / "key.conllu").write_text("\n".join(rows) + "\n\n")
    assert score(key, key).counts[0, TALLIES.index("zero")].tolist() == [0, 0, 0, 0]


def test_zeros_that_change_places_are_looked_up_in_one_table(tmp_path):
    """Three zeros move round by one place, so the response's entry for each position replaces the key's."""
    zeros = [("1:nsubj", 1), ("1:obj", 1), ("1:obl", 2)]
    key = with_zeros(tmp_path / "key.conllu", zeros)
    scores = score(key, with_zeros(tmp_path / "response.conllu", zeros[1:] + zeros[:1]))
    assert scores.muc.recall == pytest.approx(100 / 3) and scores.muc.precision == 100


def as_the_official_program(key, response):
    """MUC, B³ and zero counts for `with_zeros`. A mention is its position, and a zero's relation decides its pair."""

    def side(sentences):
        zeros = {(n, rank): zero for n, row in enumerate(sentences, 2) for rank, zero in enumerate(row, 1) if zero[1]}
        entity = {(0, 0): 1, (1, 0): 2} | {at: number for at, (_, number) in zeros.items()}
        return entity, {(at[0], arc): at for at, (arc, _) in zeros.items()}

    (gold, gold_arcs), (found, found_arcs) = side(key), side(response)
    pairs = [(at, found_arcs[arc]) for arc, at in gold_arcs.items() if found_arcs.get(arc, at) != at]
    table = dict(pairs) | {theirs: ours for ours, theirs in pairs}
    muc, bcub = [], []
    for own, other in ((gold, found), (found, gold)):
        sizes = Counter(own.values())
        cells = Counter((own[at], other[table.get(at, at)]) for at in own if table.get(at, at) in other)
        muc += [sum(cells.values()) - len(cells), len(own) - len(sizes)]
        bcub += [sum(count**2 / sizes[entity] for (entity, _), count in cells.items()), len(own)]
    twin = {at: at if at in found else table.get(at) for at in gold}
    due, given = ({at for at in own if any(a < at and own[a] == own[at] for a in own)} for own in (gold, found))
    attempted = [at for at in due if twin[at] in given]
    right = sum(
        any(a < at and gold[a] == gold[at] and found.get(twin[a]) == found[twin[at]] for a in gold) for at in attempted
    )
    return muc, bcub, [right, len(due), right, len(attempted) + len(given - {twin[at] for at in due})]


def test_zeros_in_any_order_score_as_in_the_official_program(tmp_path):
    chance = random.Random(0)

    def sentence():
        arcs = chance.sample(["0:root", "1:obj", "1.1:conj"], chance.randint(1, 3))
        return [(arc, chance.choice([None, 1, 2, 3])) for arc in arcs]

    for _ in range(200):
        sides = [[sentence() for _ in range(3)] for _ in range(2)]
        paths = [with_zeros(tmp_path / f"{n}.conllu", *side) for n, side in enumerate(sides)]
        counts = score(*paths, singletons="keep").counts[0]
        for name, due in zip(("muc", "bcub", "zero"), as_the_official_program(*sides), strict=True):
            assert counts[TALLIES.index(name)].tolist() == pytest.approx(due), (name, sides)
