"""How well an annotator agrees with a treebank. All scores are percentages."""

from coref_kernels.jit import Array
from coref_nb.base.ragged import owners
from coref_nb.corpus.columns import Corpus

Located = tuple[Corpus, Array, Array]  # with each token's start and end in its document's text


def agreement(gold: Corpus, guess: Corpus) -> dict[str, float]:
    """Tags, unlabelled and labelled attachment (punctuation included) and, if `gold` has any, entity F1."""

    def same(column: str) -> Array:
        ours, theirs = (corpus.strings.hashes[getattr(corpus.tokens, column)] for corpus in (gold, guess))
        return ours == theirs

    attached = gold.tokens.head == guess.tokens.head
    right = {"tags": same("tag"), "uas": attached, "las": attached & same("relation")}
    scores = {name: 100 * float(flags.mean()) for name, flags in right.items()}
    if len(gold.named_entities.start):
        scores["entities"] = _f1(_entities(gold), _entities(guess))
    return scores


def segmentation_agreement(gold: Located, guess: Located) -> dict[str, float]:
    """F1 of whole tokens and of whole sentences."""
    return {name: _f1(spans(*gold), spans(*guess)) for name, spans in (("tokens", _tokens), ("sentences", _sentences))}


def _tokens(corpus: Corpus, start: Array, end: Array) -> tuple[Array, ...]:
    return owners(corpus.document_tokens), start, end


def _sentences(corpus: Corpus, start: Array, end: Array) -> tuple[Array, ...]:
    return owners(corpus.document_sentences), start[corpus.sentence_tokens[:-1]], end[corpus.sentence_tokens[1:] - 1]


def _entities(corpus: Corpus) -> tuple[Array, ...]:
    spans = corpus.named_entities
    return spans.start, spans.end, corpus.strings.hashes[spans.label]


def _f1(*tables: tuple[Array, ...]) -> float:
    first, second = (set(zip(*(column.tolist() for column in table), strict=True)) for table in tables)
    return 200 * len(first & second) / max(len(first) + len(second), 1)
