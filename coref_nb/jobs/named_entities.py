"""The named entities of many documents, counted under their keys."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from coref_nb.jobs.predict_files import FilePrediction, OnProgress
from coref_nb.jobs.resolved import ResolvedCorpus, ResolvedRows
from coref_nb.language.wording import distinguishing_title
from coref_nb.resolver.resolver import result_columns

Bearer = tuple[str, str]  # a key, and the title that tells Mr Bennet from Mrs Bennet


class CountedEntity(NamedTuple):
    name: str
    key: str
    type: str
    mention_count: int
    document_count: int
    quotation_count: int  # of those that it speaks
    pronouns: list[str]
    other_names: list[str]


def count_entities(job: FilePrediction, files: Sequence[str], progress: OnProgress) -> list[CountedEntity]:
    """The most often mentioned come first. A cluster's name, type and words count as often as it is mentioned."""
    words: dict[Bearer, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    documents, spoken = Counter[Bearer](), Counter[Bearer]()
    for entities, quotations in itertools.chain.from_iterable(job.map(_entities_and_quotations, files, progress)):
        bearers = [(entity["key"], distinguishing_title(entity["name"], entity["key"])) for entity in entities]
        documents.update(set(bearers))
        spoken.update(bearers[said.cluster] for said in quotations if said.cluster is not None)
        for entity, bearer in zip(entities, bearers, strict=True):
            for field in ("name", "type", "other_names", "pronouns") if entity["key"] else ():
                values = entity[field] if isinstance(entity[field], list) else [entity[field]]
                words[bearer][field].update(dict.fromkeys(values, entity["mention_count"]))
    counted = []
    for bearer, counts in words.items():
        ranked = {field: [word for word, _ in counter.most_common()] for field, counter in counts.items()}
        name, *others = dict.fromkeys([ranked["name"][0], *ranked["other_names"], *ranked["name"]])
        figures = counts["name"].total(), documents[bearer], spoken[bearer]
        counted.append(CountedEntity(name, bearer[0], ranked["type"][0], *figures, ranked["pronouns"], others))
    return sorted(counted, key=lambda entity: -entity.mention_count)


def _entities_and_quotations(resolved: ResolvedRows | ResolvedCorpus) -> list[tuple[Any, Any]]:
    found = result_columns(resolved.resolver, resolved.located)
    return [(entities, found.quotations(text)) for text, entities in enumerate(found.entities)]
