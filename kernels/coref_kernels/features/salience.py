"""Features of how an anaphor goes with each entity on its shortlist, and of which of those is most in focus."""

import numpy as np

from coref_kernels.grammar import Kind, Relation, record_of_bytes
from coref_kernels.jit import Array, kernel, max, min
from coref_kernels.linking.compatibility import Compatibility, compatibility
from coref_kernels.linking.entities import Entities
from coref_kernels.linking.shortlist import Shortlist

FOCUS = record_of_bytes(
    "entity_fit", "entity_sorts", "entity_named", "focus_rank", "focus_lead", "subject_recency", "same_owner"
)
_MEMBERS_READ = 8
_DECAY = np.array([0.5**distance for distance in range(12)], np.float32)


@kernel
def compare_focus(
    mentions: Array, syntax: Array, start: Entities, history: Array, shortlist: Shortlist, work: Array, pairs: Array
) -> None:
    """`history` has each mention's entity's attributes just after it. `work` has two rows as long as a shortlist."""
    arcs, states = shortlist.arcs, shortlist.states
    for anaphor in range(len(mentions)):
        first, stop = arcs.offsets[anaphor] + 1, arcs.offsets[anaphor + 1]
        own = start.attributes[start.nodes[anaphor].root]
        for arc in range(first, stop):
            member, pair = shortlist.latest[arc], pairs[arc]
            entity = history[member]
            pair.entity_fit, pair.entity_sorts = compatibility(start.names, entity, own), entity.likely
            pair.entity_named = (entity.name >= 0) + 2 * (states[member].kinds != 1 << Kind.PRONOUN.value)
            focus, subject, owner, pair.same_owner = 0.0, -1, syntax[anaphor].owner, 0
            for _ in range(_MEMBERS_READ):
                if member < 0:
                    break
                distance = min(mentions[anaphor].sentence - mentions[member].sentence, len(_DECAY) - 1)
                focus += syntax[member].prominence * _DECAY[distance]
                if subject < 0 and mentions[member].relation == Relation.NSUBJ:
                    subject = member
                if owner >= 0 and syntax[member].owner >= 0 and mentions[member].stem == mentions[anaphor].stem:
                    is_same = states[owner].first == states[syntax[member].owner].first
                    pair.same_owner = max(pair.same_owner, 1 + is_same)
                member = states[member].previous
            fits = pair.entity_fit > Compatibility.UNLIKELY
            work[0, arc - first], work[1, arc - first] = focus * fits, (subject + 1) * fits
        for arc in range(first, stop):
            focus, subject, above, later, rival = work[0, arc - first], work[1, arc - first], 0, 0, 0.0
            for other in range(stop - first):
                above, later = above + (work[0, other] > focus), later + (work[1, other] > subject)
                rival = max(rival, work[0, other] * (other != arc - first))
            pairs[arc].focus_rank, pairs[arc].focus_lead = above, int(8 * focus / (focus + rival + 1e-9))
            pairs[arc].subject_recency = 1 + min(later, 2) if subject else 0
