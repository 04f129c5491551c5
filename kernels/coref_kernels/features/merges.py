"""Features that compare two whole entities."""

import numpy as np

from coref_kernels.features.discourse import match
from coref_kernels.features.surface import overlap
from coref_kernels.grammar import Kind, bucket, record_of_bytes
from coref_kernels.jit import Array, kernel, max, min
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.compatibility import compatibility
from coref_kernels.linking.merging import Proposals

MERGE = record_of_bytes(
    *("merge_probability", "merge_rank", "merge_fit", "merge_match", "merge_containment", "merge_interleaving"),
    *("earlier_size", "earlier_kinds", "earlier_pronouns", "earlier_sorts", "earlier_start"),
    *("later_size", "later_kinds", "later_pronouns", "later_sorts", "later_start", "merge_names"),
)
_MEMBERS_READ = 8


@kernel
def compare_entities(mentions: Array, proposals: Proposals, pairs: Array) -> None:
    arcs, summaries, (nodes, attributes, _, names) = proposals.arcs, proposals.summaries, proposals.entities
    rank = 0
    for arc in range(len(pairs)):
        rank = 0 if arcs.antecedent[arc] == ROOT else rank + 1
        if rank == 0:
            continue
        latest, later, pair = arcs.antecedent[arc], arcs.anaphor[arc], pairs[arc]
        earlier = nodes[latest].root
        one, other = summaries[earlier], summaries[later]
        pair.merge_probability = min(int(np.sqrt(proposals.probability[arc]) * 10), 12)
        pair.merge_rank, pair.merge_fit = rank, compatibility(names, attributes[earlier], attributes[later])
        pair.merge_names = (attributes[earlier].name >= 0) + 2 * (attributes[later].name >= 0)
        resumes = summaries[latest].next
        pair.merge_interleaving = 0 if resumes < 0 else 1 if resumes > other.last else 2
        pair.earlier_size, pair.later_size = bucket(nodes[earlier].size), bucket(nodes[later].size)
        pair.earlier_kinds, pair.later_kinds = one.kinds, other.kinds
        pair.earlier_pronouns, pair.later_pronouns = one.pronouns, other.pronouns
        pair.earlier_sorts, pair.later_sorts = attributes[earlier].likely, attributes[later].likely
        pair.earlier_start = mentions[one.nominal if one.nominal >= 0 else earlier].fine_type
        pair.later_start = mentions[other.nominal if other.nominal >= 0 else later].fine_type
        best, words, member = 0, np.uint64(0), one.nominal if other.nominal >= 0 else -1
        for _ in range(_MEMBERS_READ):
            if member < 0:
                break
            if mentions[member].kind != Kind.PRONOUN:
                best = max(best, 1 + match(mentions[member], mentions[other.nominal]))
                words |= mentions[member].words
            member = summaries[member].next
        pair.merge_match = best
        pair.merge_containment = overlap(words, mentions[max(other.nominal, later)].words)
