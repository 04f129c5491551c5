"""The mention that stands for each cluster, its fullest name, and its type."""

import numpy as np

from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.results.records import Code, EntityClass, Naming

_AS_NAME, _AS_FULL_NAME = 10.0, 2.0  # how much less used a name may be than a noun, and "Omar Aziz" than "Omar"
_OCCURRENCE = 0.3  # its worth beside a pronoun that is linked to it
_FIT = 0.1  # the least weight of a spelling that has a fit mention
_MOST_NAME_WORDS = 3

# Room for the work, a row per mention. The lines have its own fields, those of a spelling, and those of a cluster.
TALLY = np.dtype(
    [("source", "i4"), ("source_link", "f4"), ("reach", "f4")]
    + [("weight", "f4"), ("support", "f4"), ("best_reach", "f4"), ("cleanest", "i4"), ("is_name", "?")]
    + [(name, "i4") for name in ("size", "gendered", "neuter", "chosen", "fullest")]
    + [("merit", "f4"), ("fullest_merit", "f4"), ("votes", "i4", len(EntityClass))]
)


@helper
def link_of(record: np.record) -> float:
    """The confidence of a mention's link back. Clusters that were given, and not predicted, are certain."""
    if record.confidence != record.confidence:
        return 1.0
    return max(record.confidence, 1e-4) if 0 <= record.antecedent < record.row else 0.5


@helper
def _cleanness(record: np.record) -> float:
    """1 for a mention that is its name and nothing else, in running text."""
    is_whole = record.name_start == record.start and record.name_end == record.end
    flaws = 2 * (not is_whole) + record.shouted + record.addressed + (record.code != Code.NONE)
    return (0.001 if record.unfit or record.code == Code.BLOCK else 1.0) / (1 + flaws)


@helper
def _merit(record: np.record, spelling: np.record, cluster: np.record) -> float:
    """How well a spelling would serve the cluster's pronouns. A place does not suit "he", nor a person "it"."""
    if record.kind > Kind.NOUN:
        return 0.0
    if cluster.gendered > cluster.neuter:
        clashes = record.entity_type >= EntityClass.ORGANISATION or record.plural
    else:
        clashes = cluster.neuter > 0 and record.entity_type == EntityClass.PERSON and cluster.gendered == 0
    merit = (spelling.support + spelling.best_reach + _OCCURRENCE * spelling.weight) / (1 + 15 * clashes)
    if spelling.weight < _FIT:
        return 1e-3 / (2 - spelling.is_name)
    if not spelling.is_name:
        return merit / (1 + 0.2 * (record.personal + record.some + (record.fine_type == FineType.DEMONSTRATIVE)))
    return merit * _AS_NAME * (_AS_FULL_NAME if 1 < record.name_words <= _MOST_NAME_WORDS else 1.0)


@helper
def _repeats_a_name(table: Array, tallies: Array, row: int) -> bool:
    """Whether the very name is also in a mention around this one, or in one that is linked: it must count once."""
    record, base = table[row], row - table[row].row
    for other in range(max(row - _MOST_NAME_WORDS, base), min(row + _MOST_NAME_WORDS + 1, len(table))):
        near = table[other]
        overlaps = near.name_start < record.name_end and record.name_start < near.name_end
        if other != row and other - near.row == base and near.identity == record.identity and overlaps:
            if other < row or tallies[base + near.cluster].size > 1:
                return True
    return False


@kernel
def choose_representatives(table: Array, tallies: Array) -> None:
    """Choose among each cluster's spellings, by how well they would serve its pronouns.

    A mention's *reach* is the number of pronouns that it can expect to be right for, given the links between them. Its
    *source* is the spelling that its links lead back to, which a pronoun *supports*.
    """
    for row in range(len(table) - 1, -1, -1):
        record, own, base = table[row], tallies[row], row - table[row].row
        cluster, pronoun = tallies[base + record.cluster], record.fine_type * (record.kind == Kind.PRONOUN)
        cluster.votes[record.entity_type] += 3 if record.kind == Kind.NAME else 2 if pronoun else 1
        cluster.neuter += pronoun == FineType.IT
        cluster.gendered += FineType.HE <= pronoun <= FineType.SHE
        own.reach += pronoun >= FineType.HE
        if 0 <= record.antecedent < record.row:
            tallies[base + record.antecedent].reach += link_of(record) * own.reach
    for row in range(len(table)):
        record, own, base = table[row], tallies[row], row - table[row].row
        cluster, first = tallies[base + record.cluster], base + record.spelling
        spelling = tallies[first]
        own.source, own.source_link = first, 1.0
        if 0 <= record.antecedent < record.row:
            earlier, link = tallies[base + record.antecedent], link_of(record)
            own.reach += link * (earlier.reach - link * own.reach)
            if record.kind > Kind.NOUN:
                own.source, own.source_link = earlier.source, earlier.source_link * link
                tallies[own.source].support += own.source_link
                antecedent = table[base + record.antecedent]
                record.follows_bare_plural = antecedent.bare_plural or antecedent.follows_bare_plural
                record.follows_bare_plural &= antecedent.sentence == record.sentence
        is_person = record.bare_word and cluster.gendered > 0  # "Victor" may be tagged as a common word.
        record.common_start &= not is_person
        spelling.is_name |= is_person or (record.kind == Kind.NAME and not record.coordinated)
        cleanness, rival = _cleanness(record), _cleanness(table[spelling.cleanest])
        is_nearer = cleanness == rival and not spelling.is_name and own.reach > 1.2 * tallies[spelling.cleanest].reach
        if first == row or cleanness > rival or is_nearer:
            spelling.cleanest = row
        spelling.weight, spelling.best_reach = spelling.weight + cleanness, max(spelling.best_reach, own.reach)
    for row in range(len(table)):
        record, spelling = table[row], tallies[row]
        cluster = tallies[row - record.row + record.cluster]
        if record.spelling == record.row:
            merit = _merit(record, spelling, cluster)
            if spelling.is_name and spelling.weight > 2:  # Where there is a choice, not a vocative or a possessive.
                merit *= _cleanness(table[spelling.cleanest])
            if cluster.size == 0 or merit > cluster.merit:
                cluster.chosen, cluster.fullest, cluster.merit = spelling.cleanest, spelling.cleanest, merit
        cluster.size += 1
    for row in range(len(table)):
        record, spelling = table[row], tallies[row]
        cluster = tallies[row - record.row + record.cluster]
        chosen = table[cluster.chosen]
        if record.spelling == record.row and spelling.weight > max(cluster.fullest_merit, _FIT):
            shares_word = chosen.last_word == record.last_word or chosen.last_word == record.first_word
            extends = shares_word and record.identity == chosen.identity >= 0 and record.name_words > chosen.name_words
            is_fuller = extends and (chosen.name_words == 1 or row < cluster.chosen)
            if is_fuller or (chosen.identity < 0 <= record.identity and record.entity_type == chosen.entity_type):
                cluster.fullest, cluster.fullest_merit = spelling.cleanest, spelling.weight
    for row in range(len(table)):
        record, base = table[row], row - table[row].row
        cluster = tallies[base + record.cluster]
        chosen, fullest, likeliest = table[cluster.chosen], table[cluster.fullest], 0
        for other in range(1, 4):
            likeliest = other if cluster.votes[other] > cluster.votes[likeliest] else likeliest
        if cluster.gendered > cluster.neuter:  # Pronouns tell more of a name than lists and taggers do.
            likeliest = EntityClass.PERSON.value
        elif cluster.neuter and not cluster.gendered and likeliest == EntityClass.PERSON and chosen.identity >= 0:
            likeliest = EntityClass.ORGANISATION.value
        record.representative, record.cluster_type = chosen.row, likeliest
        is_named = fullest.identity >= 0 or (fullest.bare_word and cluster.gendered > 0)
        is_named &= cluster.size > 1 or not _repeats_a_name(table, tallies, row)
        record.full_name = fullest.row if is_named else -1
        record.naming = Naming.NOTHING if chosen.unfit or chosen.code == Code.BLOCK else Naming.REPRESENTATIVE
