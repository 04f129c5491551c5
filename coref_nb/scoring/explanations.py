"""Warnings for whatever would make a score misleading."""

import html
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import group_rows, ranges
from coref_nb.corpus.columns import Corpus
from coref_nb.errors import printable, warn
from coref_nb.formats.common.repeats import is_repeat
from coref_nb.scoring.alignment import Alignment
from coref_nb.scoring.documents import document_label
from coref_nb.scoring.rules import ScoringRules, declares_heads

_MOST_NAMED = 20
_MOST_QUOTED = 8
_TREEBANK_SPELLINGS = {  # They are replaced in this order.
    **dict.fromkeys(("-LRB-", "-LSB-", "-LCB-", "[", "{"), "("),
    **dict.fromkeys(("-RRB-", "-RSB-", "-RCB-", "]", "}"), ")"),
    **{f"/{mark}": mark for mark in ".?-"},
    "\\": "",
    " ": "_",
    **dict.fromkeys((*'‘’`“”"', "''"), "'"),
}
_TREATMENT_OF_REPEATS = {
    ("conll", "key"): "each copy counts, and a response mention matches the one in the last entity",
    ("conll", "response"): "one that is in the key stays only in its first entity, and any other counts twice",
    ("corefud", "key"): "copies within one entity are dropped, and copies in other entities count",
    ("corefud", "response"): "copies within one entity are dropped, and copies in other entities count",
}
_NO_WORD = ("", "_", "-")


def _token_place(corpus: Corpus, document: int, token: int) -> str:
    """Where a token stands in its document, counting from 1."""
    first, stop = corpus.document_sentences[document : document + 2]
    sentence = min(np.searchsorted(corpus.sentence_tokens, token, "right"), stop) - 1
    return f"sentence {sentence - first + 1}, word {token - corpus.sentence_tokens[sentence] + 1}"


def listing(items: Iterable[str], count: int, separator: str = ", ") -> str:
    """The first few of `count` items, with control characters made visible."""
    shown = [printable(item) for item in islice(items, _MOST_NAMED)]
    return separator.join(shown + [f"and {count - len(shown)} more"] * (count > len(shown)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def explain_key(key: Corpus, rules: ScoringRules, match_was_given: bool) -> None:
    _explain_repeats(key, "key", rules)
    if rules.scorer == "corefud" and not match_was_given and not declares_heads(key):
        warn("the key declares no mention heads, so mentions are matched exactly; `convert` can add heads")


def explain(alignment: Alignment) -> None:
    key, response, rules = alignment.key.corpus, alignment.response.corpus, alignment.rules
    _explain_documents(key, response, alignment.partner)
    _explain_tokens(key, response, alignment.partner)
    _explain_repeats(response, "response", rules)
    for name, side in (("key", alignment.key), ("response", alignment.response)):
        if not len(side.corpus.mentions):
            warn(f"the {name} has no mentions, so every score is 0; check that it holds coreference annotation")
        elif not len(side.row) and np.bincount(side.corpus.mentions.entity).max() == 1 and rules.singletons == "drop":
            warn(f"the {name} has only singletons, which are dropped, so every score is 0; try keeping them")
        elif rules.match != "exact" and (name == "key" or rules.match == "head") and not declares_heads(side.corpus):
            warn(
                f"the {name} declares no mention heads, so {rules.match} matching takes each mention's first word; "
                "add heads with `convert`, or match exactly"
            )
    gold, found = alignment.key, alignment.response
    if len(gold.row) and len(found.row) and not np.isin(found.identity, gold.identity).any():
        warn("no mention matches one of the key, so every score is 0; check how the response counts span ends")


def _explain_repeats(corpus: Corpus, side: str, rules: ScoringRules) -> None:
    mentions = corpus.mentions
    rows = np.flatnonzero(is_repeat(mentions))
    if not len(rows):
        return

    def describe(row: int) -> str:
        document, start, end = mentions.document[row], mentions.start[row], mentions.end[row]
        words = corpus.text(start, min(end, start + _MOST_QUOTED)) + " ..." * int(end > start + _MOST_QUOTED)
        return f"{document_label(corpus, document)}, {_token_place(corpus, document, start)}: {words!r}"

    treatment = _TREATMENT_OF_REPEATS[rules.scorer, side]
    places = listing(map(describe, rows.tolist()), len(rows), "\n  ")
    warn(f"the {side} has {counted(len(rows), 'repeated span')}. As in the official scorer, {treatment}:\n  {places}")


def _explain_documents(key: Corpus, response: Corpus, partner: Array) -> None:
    """Warn of documents that are missing, left over, named twice or made of other words."""
    missing, extra = np.flatnonzero(partner < 0), np.setdiff1d(np.arange(len(response)), partner)
    if len(missing):
        warn(f"the response lacks {_named(key, missing)}; scored as having no mentions")
    if len(extra):
        warn(f"the key lacks {_named(response, extra)}; ignored")
    if len(extra) and len(missing) == len(key):
        warn("no document has the same name in the key and the response, so every score is 0; make the names agree")
    for side, corpus in (("key", key), ("response", response)):
        uses = Counter(document_label(corpus, document) for document in range(len(corpus)))
        if repeated := [label for label, count in uses.items() if count > 1]:
            names = listing(repeated, len(repeated))
            warn(f"the {side} has several documents named {names}; all are scored, paired in file order")


def _named(corpus: Corpus, documents: Sequence[int] | Array) -> str:
    labels = listing((document_label(corpus, document) for document in documents), len(documents))
    return f"{counted(len(documents), 'document')}: {labels}"


def _explain_tokens(key: Corpus, response: Corpus, partner: Array) -> None:
    if faults := documents_with_other_tokens(key, response, partner):
        warn(
            f"the tokens differ in {counted(len(faults), 'document')}. Mentions are compared by position, so the "
            "response must keep the key's tokens:\n  " + listing(faults.values(), len(faults), "\n  ")
        )


def documents_with_other_tokens(key: Corpus, response: Corpus, partner: Array) -> dict[int, str]:
    """Each key document whose response has other tokens, and how they differ."""
    paired = np.flatnonzero(partner >= 0)
    key_start, response_start = key.document_tokens[paired], response.document_tokens[partner[paired]]
    key_length = np.diff(key.document_tokens)[paired]
    response_length = np.diff(response.document_tokens)[partner[paired]]
    length = np.minimum(key_length, response_length)
    key_token, response_token = ranges(key_start, key_start + length), ranges(response_start, response_start + length)
    differing = _differing_words(key, response, key.tokens.word[key_token], response.tokens.word[response_token])
    pair = np.searchsorted(np.cumsum(length), differing, "right")
    pairs_with_other_words, first = np.unique(pair, return_index=True)
    first_difference = dict(zip(pairs_with_other_words.tolist(), differing[first].tolist(), strict=True))

    def describe(index: int) -> str:
        facts = []
        if key_length[index] != response_length[index]:
            facts.append(f"the key has {key_length[index]} tokens and the response {response_length[index]}")
        if (row := first_difference.get(index)) is not None:
            ours, theirs = int(key_token[row]), int(response_token[row])
            words = f"{key.text(ours, ours + 1)!r} in the key and {response.text(theirs, theirs + 1)!r} in the response"
            facts.append(f"{_token_place(key, paired[index], ours)} is {words}")
        return f"{document_label(key, paired[index])}: {'; '.join(facts)}"

    faulty = np.union1d(pairs_with_other_words, np.flatnonzero(key_length != response_length)).tolist()
    return {int(paired[index]): describe(index) for index in faulty}


def _differing_words(key: Corpus, response: Corpus, key_words: Array, response_words: Array) -> Array:
    """The rows whose words differ by more than a treebank's way of spelling brackets and quotes."""
    rows = np.flatnonzero(key.strings.hashes[key_words] != response.strings.hashes[response_words])
    word_pair, examples = group_rows(key_words[rows], response_words[rows])
    words = ((key.strings[key_words[row]], response.strings[response_words[row]]) for row in rows[examples])
    differs = [a not in _NO_WORD and b not in _NO_WORD and _plain_spelling(a) != _plain_spelling(b) for a, b in words]
    return rows[np.array(differs, np.bool_)[word_pair]]


def _plain_spelling(word: str) -> str:
    word = html.unescape(word)
    for spelling, plain in _TREEBANK_SPELLINGS.items():
        word = word.replace(spelling, plain)
    return word
