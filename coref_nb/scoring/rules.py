"""How a key is scored: which official scorer is followed, and with which options."""

from dataclasses import dataclass
from typing import Literal, get_args

from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.errors import InputError
from coref_nb.formats import Format

Match = Literal["exact", "head", "partial"]
Singletons = Literal["keep", "drop"]


@dataclass(frozen=True)
class ScoringRules:
    """`scorer` settles what the official scorers disagree on: repeated spans, zero mentions and BLANC's halves."""

    scorer: Literal["conll", "corefud"]
    match: Match
    singletons: Singletons

    def __str__(self) -> str:
        scorer = "CoNLL-2012" if self.scorer == "conll" else "CorefUD"
        return f"{scorer} rules, {self.match} match, singletons {'kept' if self.singletons == 'keep' else 'dropped'}"


def choose_rules(key: Corpus, match: Match | None, singletons: Singletons | None) -> ScoringRules:
    """Fill in the defaults of the official scorer for the key's format."""
    for name, value, choices in (("match", match, get_args(Match)), ("singletons", singletons, get_args(Singletons))):
        if value is not None and value not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    if not is_corefud(key):
        return ScoringRules("conll", match or "exact", singletons or "keep")
    return ScoringRules("corefud", match or ("head" if declares_heads(key) else "exact"), singletons or "drop")


def is_corefud(corpus: Corpus) -> bool:
    """Whether a corpus was read from CoNLL-U or, where it no longer knows, has what only CoNLL-U can hold."""
    if formats := {source.format for source in corpus.sources or () if source}:
        return Format.CONLLU in formats
    return declares_heads(corpus) or len(corpus.mentions.nodes) > 0


def declares_heads(corpus: Corpus) -> bool:
    return bool(corpus.has(Layer.MENTION_HEADS).any())
