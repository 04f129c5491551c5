"""How often a chunk that mentions a named entity only by noun or pronoun gets its name, and how often a wrong one.

    python bench/chunks.py TNE_DEV.jsonl.gz [--size 500]

Each row has a `text`, and `clusters` of `[start, end]` characters. A gold mention is a name if its last word is
capitalised and is no pronoun. A name that is put in is right if the mention and the name's own place belong to one
gold entity, or that entity has the same words as a mention. TNE labels no "it" and no possessive, so only names that
go to a labelled mention are judged.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path

import coref_nb
from coref_nb.resolver.parts import Chunk

PRONOUN = re.compile("he|him|his|she|her|it|they|them|i|me|we|us|you|this|that|these|those", re.IGNORECASE)
Spans = list[tuple[int, int, int]]  # start, end and entity


def is_name(words: str) -> bool:
    last = words.split()[-1]
    return last[0].isupper() and not PRONOUN.fullmatch(last) and (" " in words or not words.endswith("s"))


def entity_of(mention: coref_nb.Mention, gold: Spans) -> int | None:
    """That of the shortest gold mention over its head."""
    head = mention.start + mention.text.find(mention.head)
    return min(((end - start, entity) for start, end, entity in gold if start <= head < end), default=(0, None))[1]


def names_put_in(result: coref_nb.Result, chunk: Chunk) -> list[coref_nb.Mention]:
    """The mention that got each name which the chunk's original lacks."""
    original, mentions = result.text[chunk.start : chunk.end], []
    for cluster in (result.clusters[number] for number in chunk.clusters):
        name = cluster.name.removeprefix("The ").removeprefix("the ")
        if cluster.representative.kind == "name" and name in chunk.text and name not in original:
            inside = [mention for mention in cluster if chunk.start <= mention.start < chunk.end]
            kept = [result.text[max(each.start - 3, chunk.start) : each.end] in chunk.text for each in inside]
            mentions += [each for each, stays in zip(inside, kept, strict=True) if not stays][:1] or inside[:1]
    return mentions


def count(result: coref_nb.Result, gold: Spans, size: int) -> Counter[str]:
    counts, named = Counter[str](), [span for span in gold if is_name(result.text[span[0] : span[1]])]
    for chunk in result.chunks(size):
        inside = {entity for start, _, entity in gold if chunk.start <= start < chunk.end}
        lacking = inside & {entity for *_, entity in named}
        lacking -= {entity for start, _, entity in named if chunk.start <= start < chunk.end}
        counts["lacking"] += len(lacking)
        for mention in names_put_in(result, chunk):
            labelled = [(start, entity) for start, end, entity in gold if start <= mention.start < end == mention.end]
            if labelled:
                meant = max(labelled)[1]
                name = result.clusters[mention.cluster].representative
                spellings = {result.text[start:end].lower() for start, end, entity in gold if entity == meant}
                is_right = meant == entity_of(name, gold) or name.text.lower() in spellings
                counts.update(
                    [f"{mention.kind} {is_right}", f"all {is_right}", f"lacking {is_right}" * (meant in lacking)]
                )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--min-confidence", type=float)
    options = parser.parse_args()
    with gzip.open(options.gold, "rt", encoding="utf-8") as file:
        rows = list(map(json.loads, file))
    counts, resolver = Counter[str](), coref_nb.load(min_confidence=options.min_confidence)
    for row, result in zip(rows, resolver.pipe(row["text"] for row in rows), strict=True):
        gold = [(start, end, entity) for entity, spans in enumerate(row["clusters"]) for start, end in spans]
        counts += count(result, gold, options.size)
    right, wrong = (counts[f"lacking {outcome}"] / counts["lacking"] for outcome in (True, False))
    print(f"a chunk lacks an entity's name {counts['lacking']:,} times: {right:.1%} get it, {wrong:.1%} a wrong one")
    for kind in ("pronoun", "noun", "all"):
        made = counts[f"{kind} True"] + counts[f"{kind} False"]
        print(f"names put in ({kind}): {made:,}, right: {counts[f'{kind} True'] / max(made, 1):.1%}")


if __name__ == "__main__":
    main()
