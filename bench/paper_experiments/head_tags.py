"""The thesis sorts its errors by the tags of the mentions' heads."""

from collections import Counter

import numpy as np

from coref_kernels.grammar import Tag
from coref_kernels.jit import Array
from coref_nb.mentions.mention_set import MentionSet

_NAMES = [{Tag.PRPS: "PRP$", Tag.WPS: "WP$"}.get(tag, tag.name) for tag in Tag] + ["Root"]


def count_head_tags(mentions: MentionSet, *columns: Array) -> Counter[str]:
    """How often each combination of tags occurs in rows of mentions, of which any may be the root."""
    tags = np.append(mentions.text.column("tag")[mentions.head], len(Tag))
    shape = [len(_NAMES)] * len(columns)
    codes, counts = np.unique(np.ravel_multi_index([tags[column] for column in columns], shape), return_counts=True)
    kinds = (" ".join(_NAMES[tag] for tag in row) for row in zip(*np.unravel_index(codes, shape), strict=True))
    return Counter(dict(zip(kinds, counts.tolist(), strict=True)))
