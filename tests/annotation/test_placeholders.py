import re

import pytest

from annotation_checks import assert_well_formed
from coref_nb.annotation import annotate_texts


@pytest.mark.parametrize(
    "marked",
    [
        "«Will» joined the club. Will you come? Will plans change?",
        "«May» sold the house after she retired. May I go?",
        "«Mark» often sings, and he is good. «Hope» thinks she won.",
        "«greta» sold the van. «tom» left, and «mark» sold his car. pay the bill",
        "I sent a ticket to «IT» today. «WHO» said the «US» would act. I LOVE IT. WHO did this?",
        "«[CUSTOMER]» called «<NAME>» and «{userName}» [LAUGHTER] about «PERSON_1».",
        "«Alice_Reed» hired «Tom_Pike».",
    ],
)
def test_just_the_marked_words_are_proper_nouns(marked):
    corpus, _, _ = annotate_texts([re.sub("[«»]", "", marked)])
    tagged = zip(corpus.tokens.word, corpus.tokens.tag, strict=True)
    proper = [corpus.strings[word] for word, tag in tagged if corpus.strings[tag] == "NNP"]
    assert proper == re.findall("«(.*?)»", marked)


@pytest.mark.parametrize("name", ['Walter "Tiny" Boyd', "Edwin “Buzz” Aldrin", "Zoë Brontë", "Anaïs Dupré"])
def test_a_name_is_one_phrase(name):
    corpus, _, end = annotate_texts([f"{name} sold her shop."])
    assert_well_formed(corpus)
    length = int((end <= len(name)).sum())
    assert [head for head in corpus.tokens.head[:length] if not 0 <= head < length] == [length]
    tags = [corpus.strings[tag] for tag in corpus.tokens.tag[:length]]
    assert tags in (["NNP", "NNP"], ["NNP", "``", "NNP", "''", "NNP"])
