"""Short texts of kinds that a reader never gets wrong, with the bundled model. The answers are model-labelled."""

import runpy

import pytest

import coref_nb
from command_line import FIXTURES, ROOT

MEASURES = runpy.run_path(str(ROOT / "bench" / "measures.py"))
KNOWN_FAULTS = (
    "The plumber",
    "Fernbank",
    "Mira Okafor: Is",
    "Tolliver Foods",
    "Ilse Marrow",
    "Hugo waited",
    "The former head",
    "Mining copper",
)


def cases():
    for case in MEASURES["read_records"](FIXTURES / "cases.jsonl"):
        fails = pytest.mark.xfail(case["text"].startswith(KNOWN_FAULTS), reason="a known fault", strict=True)
        yield pytest.param(case, id=f"{case['kind']}: {case['text'][:30]}", marks=fails)


@pytest.mark.parametrize("case", list(cases()))
def test_case(case):
    result = coref_nb.load().resolve(case["text"])
    assert MEASURES["holds"](case, result), (result.get_clusters(), result.resolved_text)


def test_a_case_with_a_wrong_answer_does_not_hold():
    result = coref_nb.load().resolve("Omar sold his boat.")
    wrong = [
        {"different": [["Omar", "his"]]},
        {"same": [["Omar", "boat"]]},
        {"resolved": result.text},
        {"never": ["'s"]},
    ]
    assert not any(MEASURES["holds"](case, result) for case in wrong)


def test_names_hold_together_through_a_novel(shared_data):
    book = MEASURES["read_records"](shared_data / "books" / "dev.jsonl.gz")[0]
    scores = MEASURES["book_scores"](book, coref_nb.load().resolve(book["text"]))
    assert scores.names > 88 and scores.precision > 98 and scores.titles > 90
