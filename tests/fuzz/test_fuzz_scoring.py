import random

import numpy as np
import pytest

from coref_nb import InputError
from coref_nb.analysis import analyze, html_report
from coref_nb.corpus.building import from_sentences
from coref_nb.formats import read_gap
from coref_nb.scoring import score_gap
from format_examples import GAP_KEY

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")


def test_damaged_gap_answers_are_scored_or_refused(tmp_path):
    key, answers = tmp_path / "key.tsv", tmp_path / "answers"
    key.write_text(GAP_KEY)
    examples, generator, scored = read_gap(key), random.Random(0), 0
    for _ in range(400):
        content = bytearray(b"ID\tA-coref\tB-coref\none\tTRUE\tFALSE\ntwo\t0\t1\n")
        for _ in range(generator.randrange(4)):
            place = generator.randrange(len(content) + 1)
            content[place : place + generator.randrange(3)] = generator.choices(b'\t\n\r\0 ,;"1x\xff', k=2)
        answers.write_bytes(content)
        try:
            scored += 0 <= score_gap(examples, answers).overall.f1 <= 100
        except InputError as error:
            assert error.file == str(answers)
    assert 50 < scored < 400


def arbitrary_corpus(generator):
    """Documents that may be empty, share names, and have spans that cross, repeat and leave their sentence."""

    def entities(length):
        def spans():
            return [sorted(generator.sample(range(length + 1), 2)) for _ in range(generator.randint(1, 5))]

        return [spans() for _ in range(generator.randrange(5) if length else 0)]

    documents = [[["Ada", "saw", "it"]] * generator.randrange(4) for _ in range(generator.randrange(4))]
    names = generator.choices(["a", "b", ""], k=len(documents))
    return from_sentences(documents, names, clusters=[entities(3 * len(document)) for document in documents])


@pytest.mark.parametrize("match", ["exact", "head", "partial"])
def test_any_two_corpora_are_scored_and_reported(match):
    generator = random.Random(match)
    for _ in range(60):
        key, response = arbitrary_corpus(generator), arbitrary_corpus(generator)
        options = {"match": match, "singletons": generator.choice(["keep", "drop"])}
        analysis = analyze(key, response, **options)
        counts = analysis.systems[0].scores.counts
        assert np.all(counts >= 0)
        assert analysis.errors["type"].to_pylist().count("recall") == (counts[:, 0, 1] - counts[:, 0, 0]).sum()
        assert html_report(analysis).count("</script>") == 2
