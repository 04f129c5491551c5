"""The Penn Treebank tags, and the coarser classes that follow from them."""

import numpy as np

from coref_kernels.annotation import sheet

_GROUPS = (
    (sheet.NOUN, "NOUN", "NN NNS"),
    (sheet.NAME, "PROPN", "NNP NNPS"),
    (sheet.NUMBER, "NUM", "CD LS"),
    (sheet.NUMBER, "SYM", "$"),
    (sheet.PRONOUN, "PRON", "PRP EX WP WDT"),
    (sheet.VERB, "VERB", "VB VBD VBG VBN VBP VBZ"),
    (sheet.VERB, "AUX", "MD"),
    (sheet.MODIFIER, "ADJ", "JJ JJR JJS"),
    (sheet.MODIFIER, "ADV", "RB RBR RBS"),
    (sheet.DETERMINER, "DET", "DT PDT"),
    (sheet.DETERMINER, "PRON", "PRP$ WP$"),
    (sheet.LINK, "ADP", "IN RP"),
    (sheet.LINK, "PART", "TO"),
    (sheet.LINK, "ADV", "WRB"),
    (sheet.CONJUNCTION, "CCONJ", "CC"),
    (sheet.QUOTE, "PUNCT", "`` ''"),
    (sheet.OPENER, "PUNCT", "-LRB-"),
    (sheet.CLOSER, "PUNCT", "-RRB-"),
    (sheet.STOP, "PUNCT", ". , :"),
    (sheet.OTHER, "PUNCT", "HYPH NFP"),
    (sheet.OTHER, "PART", "POS"),
    (sheet.OTHER, "INTJ", "UH"),
    (sheet.OTHER, "SYM", "SYM"),
    (sheet.OTHER, "X", "FW GW ADD"),
)
TAGS = tuple(tag for _, _, tags in _GROUPS for tag in tags.split())
UNIVERSAL_TAGS = tuple(universal for _, universal, tags in _GROUPS for _ in tags.split())
KINDS = np.array([0, *(kind for kind, _, tags in _GROUPS for _ in tags.split())], np.uint32)  # by tag, from 1
