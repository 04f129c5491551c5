"""The universal profile's tokens: the codes that all kernels read, and a GRAMMAR row with what those cannot hold."""

import numpy as np

from coref_kernels.grammar import WORD, Relation, Tag
from coref_kernels.jit import Array
from coref_kernels.mentions.tokens import copy_word_facts, link_trees
from coref_nb.base.ragged import ranges
from coref_nb.corpus.columns import Corpus
from coref_nb.language import universal
from coref_nb.language.universal import AGREEMENT, OF_OBJECT, OF_POSSESSOR, OF_SUBJECT, OWN, PronType, Upos, per_type
from coref_nb.mentions.clauses import PLACES, Tree, note_clauses

_COPIED = ("animacy", "definite", "possessive", "reflexive", "verb_form", "mood", "name_type", "pron_type", "case")
GRAMMAR = np.dtype(
    [("beginning", "u8"), ("ending", "u8")]  # of the lemma
    + [(name, "u4") for name in ("form", "suffix", "feats", "label")]  # `label` is the relation with its subtype
    + [(name, "i4") for name in PLACES]
    + [(name, "u1") for name in ("upos", "letters", "is_zero", "is_pronoun", "is_possessed", *_COPIED)]
    + [(name, "u1") for name in AGREEMENT],  # of what the word refers to, so a possessive's are its possessor's
    align=True,
)


def read_universally(tokens: Array, corpus: Corpus, is_zero: Array) -> Array:
    """Complete TOKEN rows that have their places, heads and speakers. Returns their GRAMMAR rows."""
    strings, source, grammar = corpus.strings, corpus.tokens, np.zeros(len(tokens), GRAMMAR)
    copy_word_facts(tokens, np.zeros(len(strings), WORD))
    feats = per_type(strings, source.morphology, universal.morphologies)
    for name in _COPIED:
        grammar[name] = feats[name]
    upos = universal.UPOS.of(strings)[source.universal_tag]
    upos[universal.QUOTATION_MARKS.of(strings)[source.word] != 0] = Upos.PUNCT  # whatever a tagger made of it
    grammar["upos"], grammar["is_zero"] = np.where(is_zero & (upos == Upos.NONE), Upos.PRON.value, upos), is_zero
    grammar["feats"], grammar["label"] = strings.hashes[source.morphology], strings.folded_hashes[source.relation]
    tokens["relation"] = per_type(strings, source.relation, universal.relations)
    _find_pronouns(tokens, grammar)
    _spell(tokens, grammar, corpus)
    entities = corpus.named_entities
    labels = universal.NAMED_ENTITIES.of(strings)[entities.label]
    tokens["entity"][ranges(entities.start, entities.end)] = np.repeat(labels, entities.end - entities.start)
    link_trees(tokens)
    tree = Tree(tokens)
    _note_agreement(tree, grammar, feats)
    note_clauses(tree, grammar)
    tokens["voice"] = grammar["sayer"]
    _agree_with_modified_nouns(grammar)
    return grammar


def _find_pronouns(tokens: Array, grammar: Array) -> None:
    """Treebanks tag a possessive, or a demonstrative that stands alone, as a pronoun, a determiner or an adjective."""
    upos, kind, relation = grammar["upos"], grammar["pron_type"], tokens["relation"]
    is_possessive = (grammar["possessive"] != 0) & ((upos == Upos.DET) | (upos == Upos.PRON) | (kind != PronType.NONE))
    stands_alone = (upos == Upos.DET) & (relation != Relation.DET) & (kind != PronType.ART)
    grammar["is_pronoun"] = is_pronoun = (upos == Upos.PRON) | is_possessive | stands_alone
    tags = np.where(is_pronoun, np.where(is_possessive, Tag.PRPS, Tag.PRP), universal.PENN_OF_UPOS[upos])
    tokens["tag"] = tags
    modifies = (relation == Relation.DET) | (relation == Relation.NMOD) | (relation == Relation.AMOD)
    is_possessor = (is_possessive & modifies) | ((grammar["is_zero"] != 0) & (relation == Relation.NMOD))
    tokens["relation"][is_possessor] = Relation.POSS


def _spell(tokens: Array, grammar: Array, corpus: Corpus) -> None:
    """A content word is its lemma, so that phrases match whatever their case."""
    source, upos = corpus.tokens, grammar["upos"]
    has_lemma = source.lemma != 0
    both = np.concatenate((source.word, np.where(has_lemma, source.lemma, source.word)))
    forms, lemmas = np.split(per_type(corpus.strings, both, universal.spellings), 2)
    is_content = (grammar["is_pronoun"] == 0) & (upos != Upos.DET) & (upos < Upos.AUX)
    tokens["word"] = np.where(is_content, lemmas["folded"], forms["folded"])
    tokens["stem"], tokens["prefix"] = np.where(has_lemma, lemmas["folded"], forms["stem"]), lemmas["prefix"]
    tokens["initial"], tokens["word_class"] = forms["initial"], forms["word_class"]
    tokens["tag"] = np.where(upos == Upos.PUNCT, forms["punctuation"], tokens["tag"])
    grammar["form"], grammar["suffix"] = forms["folded"], forms["ending"] & np.uint64(0xFFFFFF)
    for name in ("beginning", "ending", "letters"):
        grammar[name] = lemmas[name]


def _note_agreement(tree: Tree, grammar: Array, feats: Array) -> None:
    """What a subject or a zero does not show, its governor may: a verb its subject's, a noun its possessor's."""
    is_zero, is_subject = grammar["is_zero"] != 0, tree.has(Relation.NSUBJ)
    is_possessive = (grammar["possessive"] != 0) & (grammar["is_pronoun"] != 0)
    helper = tree.first_child(tree.has(Relation.AUX, Relation.COP) & (feats["persons"][:, OWN] != 0))
    governor, upos = tree.head, np.append(grammar["upos"], 0)
    predicate = tree.nearest(~tree.has(Relation.XCOMP))[governor]
    for name in AGREEMENT:
        layers = np.vstack((feats[name], np.zeros((1, feats[name].shape[1]), np.uint8)))
        own = layers[:-1, OWN]
        if name == "persons":
            own = np.where(layers[:-1, OF_POSSESSOR] * is_possessive != 0, layers[:-1, OF_POSSESSOR], own)
            grammar["is_possessed"] = (layers[:-1, OF_POSSESSOR] != 0) & ~is_possessive
        else:  # A possessive's own gender and number are usually those of what is possessed.
            own = np.where(is_possessive, layers[:-1, OF_POSSESSOR], own)
        of_verbs = layers[:, OWN] * (np.isin(upos, (Upos.VERB, Upos.AUX, Upos.ADJ)))
        for shown, applies in (
            (layers[governor, OF_SUBJECT], is_subject),
            (of_verbs[helper[governor]], is_subject),
            (of_verbs[governor], is_subject),
            (of_verbs[predicate], is_subject & is_zero),
            (layers[governor, OF_POSSESSOR], is_zero & tree.has(Relation.POSS)),
            (layers[governor, OF_OBJECT], is_zero & tree.has(Relation.OBJ)),
        ):
            own = np.where((own == 0) & applies, shown, own)
        grammar[name] = own


def _agree_with_modified_nouns(grammar: Array) -> None:
    relatives = np.flatnonzero((grammar["pron_type"] == PronType.REL) & (grammar["modified"] >= 0))
    for name in ("genders", "numbers"):
        column = grammar[name]
        column[relatives] = np.where(column[relatives] != 0, column[relatives], column[grammar["modified"][relatives]])
