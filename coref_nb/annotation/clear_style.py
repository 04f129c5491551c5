"""From the ClearNLP dependencies of spaCy's English pipelines to the shape and labels of Universal Dependencies.

ClearNLP makes heads of prepositions, copulas and surnames, and chains conjuncts. Trees that already have the UD
shape pass through with little change.
"""

from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import chain_ends, ranges, run_starts
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import label_numbers

# Arguments, complements, modifiers, parts of a noun phrase or a verb, and the rest.
_RENAMED = {"nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "dobj": "obj", "dative": "iobj", "agent": "obl:agent"}
_RENAMED |= {"acomp": "xcomp", "attr": "xcomp", "oprd": "xcomp", "pcomp": "advcl", "pobj": "obl"}
_RENAMED |= {"prep": "obl", "npadvmod": "obl:unmarked", "neg": "advmod", "quantmod": "advmod", "relcl": "acl:relcl"}
_RENAMED |= {"poss": "nmod:poss", "predet": "det:predet", "auxpass": "aux:pass", "prt": "compound:prt"}
_RENAMED |= {"ROOT": "root", "preconj": "cc:preconj", "intj": "discourse", "meta": "dep"}
_LABELS = (*_RENAMED.values(), *"acl case compound cop flat mark nmod nmod:unmarked nsubj nummod".split())
_BE = "be am is are was were been being 's 're 'm".split()
_NOMINAL_TAGS = "NN NNS NNP NNPS PRP CD DT WP $"


def to_universal(corpus: Corpus) -> Corpus:
    trees = _Trees(corpus)
    trees.reshape_coordination()
    trees.choose_content_heads()
    trees.promote()
    tokens = replace(corpus.tokens, head=trees.head, relation=trees.relation)
    return replace(corpus, strings=corpus.strings.extended(Strings.of(_LABELS)), tokens=tokens)


class _Trees:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.index = corpus, np.arange(corpus.token_count, dtype=np.int32)
        self.head, self.relation = corpus.tokens.head.copy(), corpus.tokens.relation.copy()
        renamed = label_numbers(corpus.strings, list(_RENAMED))[self.relation]
        self.relation[renamed > 0] = len(corpus.strings) + renamed[renamed > 0]
        self.successor = self.index.copy()  # the dependent that takes over a token's place in the tree
        self.demoted_as = np.zeros_like(self.relation)

    def reshape_coordination(self) -> None:
        """Conjunctions and commas go with the conjunct after them, and every conjunct with the first."""
        head, conjunct, is_conjunction = self.head, self._labelled("conj"), self._labelled("cc")
        separator = is_conjunction | (self._tagged(",") & self._labelled("punct"))
        to_the_right = np.flatnonzero((head >= 0) & (head < self.index))
        siblings = to_the_right[np.argsort(head[to_the_right], kind="stable")]
        places = np.arange(len(siblings))
        passes_on = separator[siblings] & ~np.roll(run_starts(head[siblings]), -1)
        following = siblings[chain_ends(places + passes_on)]
        moved = passes_on & (conjunct | self._labelled("appos"))[following]
        first_conjunct = chain_ends(np.where(conjunct, head, self.index))
        head[conjunct] = first_conjunct[conjunct]
        head[siblings[moved]] = following[moved]

    def choose_content_heads(self) -> None:
        head, after_head = self.head, self.index > self.head
        is_be = np.isin(self.corpus.strings.folded_hashes, Strings.of(_BE).hashes[1:])[self.corpus.tokens.word]
        is_existential = self._has(self._labelled("expl") & self._tagged("EX"))
        copula = is_be & ~is_existential
        verb, preposition = self._tagged("VB VBD VBG VBN VBP VBZ MD"), self._labelled("prep agent")
        complement, nominal_head = self._labelled("pobj pcomp"), self._tagged(_NOMINAL_TAGS)[head]
        takes_clause = self._has(self._labelled("pcomp") & verb)

        self._relabel(self._labelled("attr") & is_existential[head], "nsubj")
        self._relabel(self._labelled("aux") & self._tagged("TO"), "mark")
        self._relabel(self._labelled("nmod") & ~after_head, "compound")
        self._relabel(self._labelled("npadvmod") & nominal_head, "nmod:unmarked")
        self._relabel(self._labelled("dative") & self._has(complement), "obl")
        self._relabel(self._labelled("prep") & nominal_head, "nmod")
        self._relabel(self._labelled("prep") & takes_clause, "advcl")
        self._relabel(self._labelled("prep") & takes_clause & nominal_head, "acl")

        self._succeed(self._labelled("attr acomp") & copula[head], "cop")
        self._succeed(preposition & after_head & (copula & ~self._has(self._labelled("ccomp xcomp")))[head], "cop")
        self._succeed(complement & takes_clause[head] & verb, "mark")
        self._succeed(complement, "case")
        self._succeed(preposition & preposition[head], "case")  # out of the house
        self._succeed(self._tagged("$") & self._labelled("nmod quantmod") & self._tagged("CD")[head], "nummod")
        self._flatten_personal_names()

    def promote(self) -> None:
        """Give each chain of successors' place, and all its dependents, to the chain's last token."""
        demoted = self.successor != self.index
        predecessor = self.index.copy()
        predecessor[self.successor[demoted]] = self.index[demoted]
        last, first = chain_ends(self.successor), chain_ends(predecessor)
        governor = self.head[first]
        self.head = np.where(demoted, last, np.where(governor >= 0, last[governor], -1)).astype(np.int32)
        self.relation = np.where(demoted, self.demoted_as, self.relation[first])

    def _flatten_personal_names(self) -> None:
        names = self.corpus.named_entities
        chosen = (label_numbers(self.corpus.strings, ["PERSON"])[names.label] > 0) & (names.end - names.start > 1)
        start, end = names.start[chosen], names.end[chosen]
        end = end - self._tagged("POS")[end - 1]
        inner, last = ranges(start, end - 1), np.repeat(end - 1, end - 1 - start)
        fits = self._labelled("compound")[inner] & (inner < self.head[inner]) & (self.head[inner] <= last)
        regular = ~np.isin(last, last[~fits])
        self.head[inner[regular]] = last[regular]
        in_name = np.isin(self.index, inner[regular])
        self._relabel(in_name, "flat")
        self._succeed(in_name, "flat")

    def _succeed(self, candidates: Array, label: str) -> None:
        """Let the first candidate among a token's dependents take its place, unless another has."""
        dependents = np.flatnonzero(candidates & (self.head >= 0) & (self.successor == self.index)[self.head])
        heads, first = np.unique(self.head[dependents], return_index=True)
        self.successor[heads], self.demoted_as[heads] = dependents[first], self._id(label)

    def _relabel(self, tokens: Array, label: str) -> None:
        self.relation[tokens & (self.head >= 0)] = self._id(label)

    def _id(self, label: str) -> int:
        return len(self.corpus.strings) + 1 + _LABELS.index(label)

    def _labelled(self, relations: str) -> Array:
        """Whether each token is a dependent with one of these original relations."""
        listed = label_numbers(self.corpus.strings, relations.split()) > 0
        return listed[self.corpus.tokens.relation] & (self.head >= 0)

    def _tagged(self, tags: str) -> Array:
        return (label_numbers(self.corpus.strings, tags.split()) > 0)[self.corpus.tokens.tag]

    def _has(self, dependents: Array) -> Array:
        return np.bincount(self.head[dependents], minlength=len(self.head)) > 0
