"""A prediction scores the same in memory, as in `train --dev`, and in a file."""

import coref_nb


def test_a_predicted_span_holds_the_empty_nodes_inside_it(tmp_path):
    ids, words = "1 1.1 2 3 4 5 6".split(), "The _ sailor sold his boat .".split()
    marks = {"The": "Entity=(1", "sailor": "Entity=1)", "his": "Entity=(1)"}
    rows = [f"{n}\t{word}" + "\t_" * 7 + f"\t{marks.get(word, '_')}\n" for n, word in zip(ids, words, strict=True)]
    (tmp_path / "key.conllu").write_text("# global.Entity = eid\n" + "".join(rows) + "\n")
    key = coref_nb.read(tmp_path / "key.conllu")
    coref_nb.write(predicted := coref_nb.load().predict_corpus(key), tmp_path / "response.conllu")
    assert coref_nb.score(key, predicted).conll == coref_nb.score(key, tmp_path / "response.conllu").conll == 100
