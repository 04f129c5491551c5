"""What `distil_knowledge.py` takes from WordNet."""

import re
from collections import Counter
from typing import Any, NamedTuple

import nltk
import numpy as np
from nltk.corpus import wordnet

from coref_kernels.jit import Array

PERSON = 18  # the lexicographer file noun.person
_MASCULINE_GLOSS = re.compile(r"(an?|the|your) (\w+ ){0,2}?(man|boy|male|husband|son|father|brother)\b(?! or|'s)")
_FEMININE_GLOSS = re.compile(r"(an?|the|your) (\w+ ){0,2}?(woman|girl|female|wife|daughter|mother|sister)\b(?! or|'s)")
_OBJECT = re.compile(r" (of|who|that|to|for|with|by|in) ")


class Senses(NamedTuple):
    """A row per word. Noun columns describe its most frequent sense as a common noun, or failing that as a name."""

    concept: Array
    hypernym: Array
    supersense: Array
    gender: Array
    word_classes: Array
    person_share: Array  # of all its noun senses, weighted by frequency


def open_from(folder: str) -> str:
    """Choose where WordNet is read from, and return the notice that every copy of it must carry."""
    nltk.data.path.insert(0, folder)
    return str(wordnet.license())


def plurals(noun: str) -> list[str]:
    return [re.sub("man$", "men", noun), re.sub("y$", "ie", noun) + ("es" if noun.endswith("s") else "s")]


def senses(words: list[str]) -> Senses:
    number = {synset: place + 1 for place, synset in enumerate(wordnet.all_synsets("n"))}
    files = {name: place for place, name in enumerate(wordnet._lexnames)}
    table = Senses(*np.zeros((5, len(words)), np.int64), np.zeros(len(words)))  # type: ignore[call-arg]
    for row, word in enumerate(words):
        lemmas = [_lemmas(word, part) for part in "nvar"]
        table.word_classes[row] = sum(any(x.name().islower() for x in found) << n for n, found in enumerate(lemmas))
        nouns = [lemma for lemma in lemmas[0] if lemma.name().islower()] or lemmas[0]
        table.gender[row] = 3
        if not nouns:
            continue
        counts = np.array([lemma.count() + 1 / (place + 1) for place, lemma in enumerate(nouns)])
        sense = nouns[counts.argmax()].synset()
        parents = sorted(sense.hypernyms() + sense.instance_hypernyms())
        table.concept[row], table.hypernym[row] = number[sense], number[parents[0]] if parents else 0
        table.supersense[row] = PERSON if _is_person(sense) else files[sense.lexname()]
        table.person_share[row] = counts @ [_is_person(lemma.synset()) for lemma in nouns] / counts.sum()
        if _is_person(sense) and not sense.instance_hypernyms():
            table.gender[row] = _gender(word, sense.definition())
    return table


def _lemmas(word: str, part: str) -> list[Any]:
    return [lemma for base in wordnet._morphy(word, part) for lemma in wordnet.lemmas(base, part)]


def _is_person(sense: Any) -> bool:
    return bool(sense.lexname() == "noun.person" or sense.name() == "person.n.01")


def _gender(word: str, gloss: str) -> int:
    """Glosses often say "a man who" of roles open to all, so those only lean."""
    subject = _OBJECT.split(re.sub(r"^\(.*?\) ", "", gloss))[0]
    if " or " in subject and re.search(r"\b(man|male|boy|son|brother|husband|father)\b", subject):
        return 3
    if _FEMININE_GLOSS.match(subject) or word.endswith(("woman", "women", "girl", "girls")):
        return 5
    return 2 if _MASCULINE_GLOSS.match(subject) or word.endswith(("man", "men", "boy", "boys")) else 3


def names() -> list[list[str]]:
    """Given names, surnames, places and organisations, each word under the kind that it most often is."""
    votes: dict[str, Counter[int]] = {}
    for synset in wordnet.all_synsets("n"):
        spellings = [name.lower().split("_") for name in synset.lemma_names() if name[0].isupper()]
        single = [parts[0] for parts in spellings if len(parts) == 1]
        found = []
        if synset.lexname() == "noun.person" and synset.instance_hypernyms():
            for parts in spellings:
                if len(parts) == 2 and parts[1] in single:
                    found += [(parts[0], 0), (parts[1], 1)]
        elif synset.lexname() == "noun.location" and synset.instance_hypernyms():
            found = [(word, 2) for word in single]
        elif synset.lexname() == "noun.group":
            found = [(name.lower(), 3) for name in synset.lemma_names() if name.isupper()]
        for word, kind in found:
            votes.setdefault(word, Counter())[kind] += 1
    return [[word for word, counts in votes.items() if counts.most_common(1)[0][0] == kind] for kind in range(4)]
