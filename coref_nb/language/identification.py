"""Whether a document is English. In doubt it is, since most texts are and a short one gives little evidence."""

import re

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, ranges
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.strings import Strings
from coref_nb.errors import warn
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.word_lists import codes

_ENGLISH, _SHARED, _FOREIGN = 1, 2, 3
_FUNCTION_WORDS = codes(
    {
        _ENGLISH: """the this that these those you your him his she it its they them their our who which what where when
        why how there were been does did would could should with from about into and but if because not n't 're 've 'll
        said himself herself itself themselves""",
        # Common in English and in another language, or part of many names.
        _SHARED: """a i o e y in is of to on at an am as do no so me my we he her us was will also for by be or have had
        has are all man men die war hat den des son pour car con come per non met van von de da di del della du la le
        el al bin dan door over under till ten ne en et""",
        _FOREIGN: """der das dem ein eine einen einem und ist nicht ich sie er es wir ihr ihn ihm sich mit auf zu nach
        als auch aber wie wer bitte mir mich zum zur im vom sind het een hij zij ze niet dat naar zijn ik je voor maar
        ook les un une est il ils elle nous vous que qui pas dans avec sur au aux ce cette sa ses se su sus los las una
        por para pero ella lo muy yo ha che gli sono lui lei ele ela eu um uma com em os na och att det som jag han hon
        hun og ikke inte jeg til av af har var vi du ja ei oli se nie jest jak jsem je az egy nem hogy bir ve bu yang
        itu ini dia ang mga sein seine ihre hier dort noch schon nur doch dann wenn dass oder bei aus kam hatte haben
        wird wurde sagte hem haar heeft hebben werd geen nog deze cuando como muito não és está était été être""",
    }
)
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[^\x00-\x7f])+[.,!?]?")  # Vowel signs are no letters.
_SURE_SHARE = 0.1  # of tokens that are English function words
_FOR_ENGLISH = np.array([0, 2, 0.2, 0])  # by code; a word of the dictionary counts 1
_FUNCTION_WORD, _NAME_PART, _UNKNOWN_WORD, _LOANWORD = 1.5, 0.5, 0.8, 0.3  # for another language
_LEAST_EVIDENCE, _LEAST_ODDS = 2, 1.5


def foreign_documents(corpus: Corpus) -> Array:
    """For each document, whether it is in another language. Function words alone settle most English ones."""
    code, bounds = _FUNCTION_WORDS.of(corpus.strings), corpus.document_tokens
    sure = (code == _ENGLISH).take(corpus.tokens.word).nonzero()[0].searchsorted(bounds)
    is_foreign = sure[1:] - sure[:-1] < _SURE_SHARE * (bounds[1:] - bounds[:-1])
    if np.count_nonzero(is_foreign):
        first, stop = bounds[:-1][is_foreign], bounds[1:][is_foreign]
        evidence = _evidence(corpus.strings, code, corpus.tokens.word[ranges(first, stop)])
        english, other = (np.add.reduceat(weights, offsets_of(stop - first)[:-1]) for weights in evidence)
        is_foreign[is_foreign] = (other >= _LEAST_EVIDENCE) & (other > _LEAST_ODDS * english)
    return is_foreign


def _evidence(strings: Strings, code: Array, words: Array) -> tuple[Array, Array]:
    """How much each word speaks for English, and for another language. Names, numbers and addresses say nothing."""
    known, code = word_knowledge(strings)[words], code[words]
    initial = np.append(strings.data, np.uint8(0))[strings.offsets[words]]
    is_content = (code == 0) & (initial >= ord("a"))
    in_dictionary, is_common = known["word_classes"] != 0, known["vector"].any(axis=1)
    is_unknown = is_content & ~in_dictionary
    is_word = np.zeros(len(strings), np.bool_)
    for string in set(words[is_unknown].tolist()):
        is_word[string] = _WORD.fullmatch(word := strings[string]) is not None and not word[0].isupper()
    other = (code == _FOREIGN) * np.where(initial >= ord("a"), _FUNCTION_WORD, _NAME_PART)
    other += is_word[words] * np.where(is_common, _LOANWORD, _UNKNOWN_WORD)
    return _FOR_ENGLISH[code] + (is_content & in_dictionary & is_common), other


def warn_of_other_language(what: str) -> None:
    warn(
        f"the model is for English, but {what} seems to be in another language. Resolved text leaves such documents "
        "unchanged, and their clusters are unreliable; train a model on that language"
    )
