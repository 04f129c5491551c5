"""Distil the bundled word-knowledge table from spaCy's large English vectors, WordNet and a treebank's tags.

python scripts/distil_knowledge.py --vectors en_core_web_lg --nltk-data NLTK_DATA --treebank ewt/train.conllu.gz
"""

import argparse
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import knowledge_seeds as seeds
import knowledge_wordnet as wordnet
import numpy as np
import spacy
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from coref_kernels.base.key_table import build_table
from coref_kernels.jit import Array
from coref_nb.base.archive import write_archive
from coref_nb.corpus.strings import Strings
from coref_nb.formats import read
from coref_nb.language import knowledge

COMMON_WORDS, WORDS_WITH_VECTORS, ALL_WORDS = 90_000, 40_000, 170_000
GIVEN, SURNAME, PLACE, ORGANISATION, OTHER = range(5)
_WORD = re.compile(r"[^\W\d_]+(?:['.][^\W\d_]+)*\.?|'[a-z]+|\d{1,4}|\W{1,3}")


@dataclass(frozen=True)
class Vocabulary:
    """Lower-case words, commonest first."""

    words: list[str]
    vectors: Array  # of unit length
    capitalised: Array  # the log of how much commoner the capitalised form is

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def rows(self, words: Any) -> list[int]:
        return sorted({self.index[word] for word in words if word in self.index})

    def features(self, endings: int, weight: float) -> Array:
        """The vectors, capitalisation, and a column for each of the commonest word endings."""
        counts = Counter(word[-size:] for word in self.words for size in (1, 2, 3))
        column = {ending: place for place, (ending, _) in enumerate(counts.most_common(endings))}
        ends = np.zeros((len(self.words), endings), np.float32)
        for row, word in enumerate(self.words):
            ends[row, [column[word[-size:]] for size in (1, 2, 3) if word[-size:] in column]] = weight
        return np.column_stack((self.vectors, self.capitalised / 10, ends))


def load_vocabulary(pipeline: str) -> Vocabulary:
    """spaCy lists spellings by frequency and gives all casings of a word one vector."""
    vocab = spacy.load(pipeline).vocab
    rank = {vocab.strings[key]: place + 1 for place, key in enumerate(vocab.vectors.key2row)}
    spellings: dict[str, str] = {}
    for spelling in filter(_WORD.fullmatch, rank):
        spellings.setdefault(spelling.lower(), spelling)
    _, distinct = np.unique(Strings.of(spellings).folded_hashes[1:], return_index=True)
    words = np.array(list(spellings), object)[np.sort(distinct)].tolist()
    vectors = np.array([vocab.get_vector(spellings[word]) for word in words])
    vectors -= vectors[:COMMON_WORDS].mean(axis=0)
    lower = np.array([rank.get(word, len(rank)) for word in words])
    upper = np.array([min(rank.get(w.capitalize(), len(rank)), rank.get(w.upper(), len(rank))) for w in words])
    return Vocabulary(words, unit(vectors), np.log(lower / upper).astype(np.float32))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def regress(features: Array, rows: Any, targets: Array, penalty: float) -> Array:
    """Class probabilities for every word, by softmax regression on the given rows' weighted targets."""
    examples = np.column_stack((features[rows], np.ones(len(rows), np.float32)))
    targets = targets.astype(np.float32)

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, targets.shape[1]).astype(np.float32)
        logs = log_softmax(examples @ weights, axis=1)
        gradient = examples.T @ (np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets) + penalty * weights
        return penalty * flat @ flat / 2 - (logs * targets).sum(dtype=float), gradient.ravel().astype(float)

    start = np.zeros(examples.shape[1] * targets.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    weights = found.reshape(-1, targets.shape[1]).astype(np.float32)
    return softmax(features @ weights[:-1] + weights[-1], axis=1)


def classify(features: Array, classes: list[list[int]], penalty: float, balance: float = 1.0) -> Array:
    """Like `regress`, from each class's example rows. A `balance` of 1 gives all classes the same weight."""
    sizes = np.array([len(rows) for rows in classes])
    targets = np.repeat(np.diag((sizes.mean() / sizes) ** balance), sizes, axis=0)
    return regress(features, np.concatenate(classes), targets, penalty)


def cluster(vectors: Array, count: int, random: np.random.Generator) -> Array:
    """Spherical k-means, fitted to the common words. Classes are numbered from 1."""
    common = vectors[:WORDS_WITH_VECTORS]
    chance = 1 / (np.arange(len(common)) + 300)  # Frequent words deserve finer classes.
    chance /= chance.sum()
    centres = common[random.choice(len(common), count, replace=False, p=chance)]
    weighted = common * np.sqrt(chance, dtype=np.float32)[:, None]
    for _ in range(10):
        sums = centres * 1e-6
        np.add.at(sums, (common @ centres.T).argmax(axis=1), weighted)
        centres = unit(sums)
    return 1 + np.concatenate([(part @ centres.T).argmax(axis=1) for part in np.array_split(vectors, 20)])


def name_kinds(vocabulary: Vocabulary, senses: wordnet.Senses) -> Array:
    listed = [[*seeds.MASCULINE_NAMES, *seeds.FEMININE_NAMES, *seeds.UNISEX_NAMES], seeds.SURNAMES, []]
    listed += [seeds.ORGANISATIONS, seeds.OTHER_NAMES]
    seeded = {word for words in listed for word in words}
    namelike = vocabulary.capitalised > 0
    classes = [[row for row in vocabulary.rows(set(names) - seeded) if namelike[row]] for names in wordnet.names()]
    ordinary = np.flatnonzero(np.where(senses.word_classes > 0, ~namelike, vocabulary.capitalised < -0.7))
    classes.append([*ordinary[:1000], *ordinary[1000::12]])
    features = vocabulary.features(100, 0.1)
    chances = classify(features, [c + vocabulary.rows(w) * 3 for c, w in zip(classes, listed, strict=True)], 0.1, 0.5)
    for kind, words in enumerate(listed):
        chances[vocabulary.rows(words)] = np.eye(len(listed))[kind]
    chances[vocabulary.rows(seeds.WOMEN_OR_PLACES)] = [0.45, 0, 0.55, 0, 0]
    chances[vocabulary.rows(seeds.WOMEN_OR_WORDS)] = [0.45, 0, 0, 0, 0.55]
    return chances


def name_femininity(vocabulary: Vocabulary, given: Array) -> Array:
    """The chance that a name is a woman's. Names that the seeds make clear become examples in their turn."""
    features = vocabulary.features(150, 0.12)
    listed = [vocabulary.rows(seeds.MASCULINE_NAMES), vocabulary.rows(seeds.FEMININE_NAMES)]
    chances = classify(features, listed, 0.05)
    clear = [np.flatnonzero((chances[:, side] > 0.93) & (given > 0.7)).tolist() for side in (0, 1)]
    feminine = classify(features, [rows * 4 + more for rows, more in zip(listed, clear, strict=True)], 0.5)[:, 1]
    feminine[listed[0]], feminine[listed[1]], feminine[vocabulary.rows(seeds.UNISEX_NAMES)] = 0, 1, 0.5
    feminine[vocabulary.rows([*seeds.WOMEN_OR_PLACES, *seeds.WOMEN_OR_WORDS])] = 0.8
    return feminine


def people_columns(vocabulary: Vocabulary, senses: wordnet.Senses, kinds: Array) -> dict[str, Array]:
    """Gender and animacy, of each word as written in lower case and as a name."""
    noun, person = senses.concept > 0, senses.supersense == wordnet.PERSON
    examples = [np.flatnonzero(noun & side)[:15_000].tolist() for side in (~person, person)]
    personal = classify(vocabulary.vectors, examples, 0.1, 0.5)[:, 1]
    personal = np.where(noun, 0.65 * senses.person_share + 0.35 * personal, 0.8 * personal)
    personal[vocabulary.rows(seeds.PEOPLE)] = 1
    gender = np.where(personal > 0.4, senses.gender, 3)
    for value, words in ((1, seeds.MASCULINE_NOUNS), (5, seeds.FEMININE_NOUNS)):
        rows = vocabulary.rows(words)
        plurals = vocabulary.rows(form for word in words if len(word) > 3 for form in wordnet.plurals(word))
        gender[rows + plurals], personal[rows + plurals] = value, 1

    feminine = name_femininity(vocabulary, kinds[:, GIVEN])
    name_gender = 1 + np.digitize(feminine, [0.13, 0.35, 0.65, 0.85])
    name_gender = np.where(kinds[:, GIVEN] > 0.4, name_gender, np.clip(name_gender, 2, 4))
    is_name = (kinds[:, OTHER] < 0.6) & (gender == 3)
    name_gender = np.where(is_name & (kinds[:, GIVEN] > 0.12), name_gender, gender)
    name_personal = kinds[:, GIVEN] + kinds[:, SURNAME] + kinds[:, OTHER] * personal
    title = person & (senses.word_classes & 1 > 0) & (kinds[:, GIVEN] < 0.4)
    name_personal = np.where(title, np.maximum(name_personal, personal), name_personal)
    only_name = is_name & (senses.word_classes == 0) & (vocabulary.capitalised > 0)
    levels = [0.1, 0.35, 0.6, 0.85]
    return {
        "gender": np.where(only_name, name_gender, gender),
        "animacy": 1 + np.digitize(np.where(only_name, name_personal, personal), levels),
        "name_gender": name_gender,
        "name_animacy": 1 + np.digitize(np.where(gender == 3, name_personal, personal), levels),
    }


def ending_genders(names: list[str], feminine: Array) -> Array:
    """A leaning for each ending of three letters, each longer ending smoothed towards the shorter one."""
    endings = np.array([list(name.encode()[-3:].rjust(3)) for name in names]) - (ord("a") - 1)
    letters = tuple(np.where((endings > 0) & (endings <= 26), endings, 0).T)
    share = np.array(0.5)
    for size in range(1, len(letters) + 1):
        women, everyone = np.zeros((2, *[27] * size))
        np.add.at(women, letters[-size:], feminine)
        np.add.at(everyone, letters[-size:], 1)
        share = (women + 4 * share) / (everyone + 4)
    leaning = np.select([share < 0.25, share > 0.7], [2, 4], 0).astype(np.uint8)
    leaning[..., 0] = 0
    return leaning


def tag_columns(vocabulary: Vocabulary, senses: wordnet.Senses, treebank: str) -> dict[str, Array]:
    """Likely tags. A rare word's own counts are not used, so that a tagger does not learn to trust them too far."""
    corpus = read(treebank)
    texts = [corpus.strings[index] for index in range(len(corpus.strings))]
    rows = np.array([vocabulary.index.get(text.lower(), -1) for text in texts])[corpus.tokens.word]
    tags, tag = np.unique(np.array(texts, object)[corpus.tokens.tag], return_inverse=True)
    counts = np.zeros((len(vocabulary.words), len(tags)), np.float32)
    np.add.at(counts, (rows[rows >= 0], tag[rows >= 0]), 1)
    totals = counts.sum(axis=1, keepdims=True)
    seen = np.flatnonzero(totals)
    classes = 0.3 * (senses.word_classes[:, None] >> np.arange(4) & 1).astype(np.float32)
    features = np.column_stack((vocabulary.features(120, 0.3), classes))
    chances = regress(features, seen, counts[seen] / totals[seen] ** 0.7, 0.1)
    chances = np.where(totals >= 15, (counts + 2 * chances) / (totals + 2), chances)
    first, second = np.argsort(-chances, axis=1, kind="stable")[:, :2].T
    likely = chances[np.arange(len(chances)), second] > 0.08
    return {"usual_tag": first + 1, "second_tag": np.where(likely, second + 1, 0)}


def small_vectors(vectors: Array) -> Array:
    _, axes = np.linalg.eigh(np.cov(vectors.T))
    return np.round(127 * unit((vectors - vectors.mean(axis=0)) @ axes[:, : -knowledge.VECTOR_SIZE - 1 : -1]))


def distil(vocabulary: Vocabulary, treebank: str, seed: int) -> dict[str, Array]:
    random = np.random.default_rng(seed)
    senses = wordnet.senses(vocabulary.words)
    kinds = name_kinds(vocabulary, senses)
    columns = {
        "concept": senses.concept,
        "hypernym": senses.hypernym,
        "supersense": senses.supersense,
        "word_classes": senses.word_classes,
        "fine_cluster": cluster(vocabulary.vectors, 1000, random),
        "coarse_cluster": cluster(vocabulary.vectors, 64, random),
        "name_kind": 1 + kinds.argmax(axis=1),
        "capitalisation": 1 + np.digitize(vocabulary.capitalised, [-1.5, -0.6, 0.2, 0.9]),
        **people_columns(vocabulary, senses, kinds),
        **tag_columns(vocabulary, senses, treebank),
    }
    # Past the common words, room goes first to those in WordNet and then to names.
    worth = np.where(senses.word_classes > 0, 2, 1 - kinds[:, OTHER] + kinds[:, GIVEN])
    worth[:COMMON_WORDS] = 3
    kept = np.sort(np.argsort(-worth, kind="stable")[:ALL_WORDS])
    arrays = {name: np.pad(c[kept], (1, 0)).astype(np.min_scalar_type(c.max())) for name, c in columns.items()}
    arrays["vector"] = np.pad(small_vectors(vocabulary.vectors[:WORDS_WITH_VECTORS]), ((1, 1), (0, 0))).astype(np.int8)
    given = np.flatnonzero((kinds[:, GIVEN] > 0.5) & np.isin(columns["name_gender"], (1, 5)))
    arrays["ending_gender"] = ending_genders([vocabulary.words[r] for r in given], columns["name_gender"][given] == 5)
    keys = Strings.of(vocabulary.words[row] for row in kept).folded_hashes[1:]
    return arrays | build_table(keys, np.arange(1, len(kept) + 1, dtype=np.uint32))._asdict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", default="en_core_web_lg", help="a spaCy pipeline's name or folder")
    parser.add_argument("--nltk-data", required=True, help="a folder that holds corpora/wordnet")
    parser.add_argument("--treebank", required=True, help="the training file of UD English EWT")
    parser.add_argument("--out", default=knowledge.TABLE_PATH)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    notice = wordnet.open_from(options.nltk_data)
    arrays = distil(load_vocabulary(options.vectors), options.treebank, options.seed)
    write_archive(options.out, knowledge.TABLE_KIND, knowledge.TABLE_VERSION, {"wordnet_licence": notice}, arrays)


if __name__ == "__main__":
    main()
