"""The bundled model's accuracy on documents that it was not trained on."""

import pytest

import coref_nb


@pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")
@pytest.mark.parametrize("annotator, least", [(None, 66.2), ("builtin", 62.3)])
def test_conll_f1_on_ontogum_dev(shared_data, annotator, least):
    key = coref_nb.read(shared_data / "ontogum" / "dev.conllu.gz")
    response = coref_nb.load(annotator=annotator).predict_corpus(key)
    assert coref_nb.score(key, response, match="exact", singletons="drop").conll >= least
