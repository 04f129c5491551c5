"""What speaks for or against a replacement. None of it depends on the kind of model that made the links."""

import numpy as np

from coref_kernels.grammar import FineType, Gender, Kind, Relation, SemanticClass
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.results.representatives import link_of

# Paths of links lead to the nearest name or noun, to the nearest one with the representative's word, and to itself.
_NOUN, _NAME, _REPRESENTATIVE = range(3)
_FAR = 1e6

EVIDENCE = np.dtype(
    [
        (name, "f4")
        for name in """
            noun_cost name_cost representative_cost name_weakest representative_weakest noun_steps name_steps link
            is_he_or_she is_it is_they is_speaker is_name is_possessive is_subject probability is_quoted
            tokens_to_noun sentences_to_noun tokens_to_name tokens_to_previous
            noun_is_subject noun_probability other_voice noun_is_namesake
            name_kind name_type name_is_coordinated name_is_cut name_tokens name_probability
            name_is_person gender_fit number_fit
            is_copular has_clause text_length
            size same_pronoun_share clashing_share namesake_share mean_link""".split()
    ]
)

# Room for the work, a row per mention: the first six fields are its own, and the others a cluster's.
TRAIL = np.dtype(
    [("cost", "f4", 3), ("weakest", "f4", 3), ("steps", "i4", 3), ("goal", "i4", 3), ("up", "i4"), ("previous", "i4")]
    + [(name, "i4") for name in ("last", "size", "nouns", "namesakes")]
    + [("pronouns", "i4", 4), ("links", "f4")]
)


@helper
def _is_namesake(record: np.record, name: np.record) -> bool:
    if record.kind > Kind.NOUN or record.coordinated != name.coordinated:
        return False
    return record.identity == name.identity if name.identity >= 0 else record.last_word == name.last_word


@helper
def _follow(trail: np.record, other: np.record, link: float) -> None:
    cost = -np.log(link)
    for path in range(3):
        if other.cost[path] + cost < trail.cost[path]:
            trail.cost[path], trail.weakest[path] = other.cost[path] + cost, min(other.weakest[path], link)
            trail.steps[path], trail.goal[path] = other.steps[path] + 1, other.goal[path]


@kernel
def trace_links(table: Array, trails: Array) -> None:
    """A cluster's links form a tree, so one pass up and one down find every mention's likeliest paths."""
    for row in range(len(table)):
        record, trail, base = table[row], trails[row], row - table[row].row
        cluster, is_chosen = trails[base + record.cluster], record.row == record.representative
        trail.previous = cluster.last if cluster.size > 0 else row
        trail.up = base + record.antecedent if 0 <= record.antecedent < record.row else trail.previous
        is_namesake = is_chosen or _is_namesake(record, table[base + record.representative])
        for path in range(3):
            is_goal = is_chosen or (path == _NAME and is_namesake) or (path == _NOUN and record.kind <= Kind.NOUN)
            trail.cost[path], trail.weakest[path], trail.goal[path] = 0.0 if is_goal else _FAR, 1.0, row
        cluster.links += link_of(record) if cluster.size > 0 else 0.0
        cluster.last, cluster.size = row, cluster.size + 1
        cluster.nouns += record.kind <= Kind.NOUN
        cluster.namesakes += is_namesake
        if record.kind == Kind.PRONOUN and record.fine_type >= FineType.HE:
            cluster.pronouns[record.fine_type - FineType.HE] += 1
    for step in range(2 * len(table)):
        upwards = step < len(table)
        row = len(table) - 1 - step if upwards else step - len(table)
        up = np.int64(trails[row].up)
        _follow(trails[up if upwards else row], trails[row if upwards else up], link_of(table[row]))


@helper
def _fit(is_known: bool, is_same: bool) -> float:
    return (1.0 if is_same else -1.0) if is_known else 0.0


@kernel
def gather_evidence(table: Array, trails: Array, rows: Array, evidence: Array) -> None:
    for index in range(len(rows)):
        row, facts = rows[index], evidence[index]
        record, trail, base = table[row], trails[row], row - table[row].row
        cluster, name = trails[base + record.cluster], table[base + record.representative]
        noun = table[trail.goal[_NOUN]]
        pronoun = record.fine_type if record.kind == Kind.PRONOUN else 0

        facts.noun_cost, facts.name_cost = trail.cost[_NOUN], trail.cost[_NAME]
        facts.representative_cost, facts.link = trail.cost[_REPRESENTATIVE], link_of(record)
        facts.name_weakest, facts.representative_weakest = trail.weakest[_NAME], trail.weakest[_REPRESENTATIVE]
        facts.noun_steps, facts.name_steps = trail.steps[_NOUN], trail.steps[_NAME]

        facts.is_he_or_she = FineType.HE <= pronoun <= FineType.SHE
        facts.is_it, facts.is_they = pronoun == FineType.IT, pronoun == FineType.THEY
        facts.is_speaker, facts.is_name = FineType.I <= pronoun <= FineType.YOU, record.kind == Kind.NAME
        facts.is_possessive, facts.is_subject = record.possessive, record.relation == Relation.NSUBJ
        facts.is_copular, facts.has_clause, facts.text_length = record.is_copular, record.has_clause, record.text_tokens
        facts.probability, facts.is_quoted = record.probability, record.quoted

        facts.tokens_to_noun = record.token_start - noun.token_start
        facts.sentences_to_noun = record.sentence - noun.sentence
        facts.tokens_to_name = record.token_start - table[trail.goal[_NAME]].token_start
        facts.tokens_to_previous = record.token_start - table[trail.previous].token_start
        facts.noun_is_subject, facts.noun_probability = noun.relation == Relation.NSUBJ, noun.probability
        facts.other_voice, facts.noun_is_namesake = record.voice != noun.voice, _is_namesake(noun, name)

        facts.name_kind, facts.name_tokens, facts.name_probability = name.kind, name.name_tokens, name.probability
        facts.name_type, facts.name_is_coordinated = name.fine_type, name.coordinated
        facts.name_is_cut = name.name_end < name.end and not name.possessive
        is_person = name.semantic_class == SemanticClass.PERSON
        facts.name_is_person = _fit(name.semantic_class != SemanticClass.UNKNOWN, is_person)
        both_known = record.gender != Gender.UNKNOWN and name.gender != Gender.UNKNOWN
        facts.gender_fit = _fit(both_known, record.gender == name.gender)
        is_plural = pronoun == FineType.THEY or pronoun == FineType.WE or record.plural
        facts.number_fit = is_plural == name.plural

        third_person = cluster.pronouns[0] + cluster.pronouns[1] + cluster.pronouns[2] + cluster.pronouns[3]
        same = cluster.pronouns[pronoun - FineType.HE] if pronoun >= FineType.HE else 0
        facts.size, facts.same_pronoun_share = cluster.size, same / cluster.size
        facts.clashing_share = (third_person - same) / cluster.size
        facts.namesake_share = cluster.namesakes / max(cluster.nouns, 1)
        facts.mean_link = cluster.links / max(cluster.size - 1, 1)


@kernel
def sum_trees(by_fact: Array, facts: Array, thresholds: Array, leaves: Array, leaf: Array, sums: Array) -> None:
    """Each tree asks the same questions on every branch, so its answers, as bits, number its leaf."""
    for tree in range(len(leaves)):
        for level in range(facts.shape[1]):
            values, threshold = by_fact[facts[tree, level]], thresholds[tree, level]
            for row in range(len(sums)):
                leaf[row] = 2 * leaf[row] + (values[row] > threshold)
        for row in range(len(sums)):
            sums[row], leaf[row] = sums[row] + leaves[tree, leaf[row]], 0
