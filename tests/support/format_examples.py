"""Small files and random corpora for the tests of formats, and plain views of what a corpus holds."""

import random
import warnings
from collections import defaultdict
from dataclasses import replace

import numpy as np

from coref_nb import read, write
from coref_nb.corpus.building import TEXT_COLUMNS
from coref_nb.corpus.columns import Corpus, EmptyNodes, Layer, Mentions, Roles, Spans, Tokens
from coref_nb.corpus.selection import concatenate
from coref_nb.corpus.strings import Strings

FORMATS = ("conll", "conllu", "jsonlines", "parquet")

CONLL = """\
#begin document (nw/demo/01); part 000
nw/demo/01  0  0  Ines     NNP  (TOP(S(NP*  -      -   -  Ann_Lee  (PERSON*  (ARG0*    (ARG0*  (7
nw/demo/01  0  1  Roy      NNP  *)          -      -   -  Ann_Lee  *)        *)        *)      7)
nw/demo/01  0  2  hoped    VBD  (VP*        hope   01  1  Ann_Lee  *         (V*)      *       -
nw/demo/01  0  3  to       TO   (S(VP*      -      -   -  Ann_Lee  *         (ARG1*    *       -
nw/demo/01  0  4  sell     VB   (VP*        sell   01  2  Ann_Lee  *         *         (V*)    -
nw/demo/01  0  5  her      PRP$ (NP*        -      -   -  Ann_Lee  *         *         (ARG1*  (3|(7)
nw/demo/01  0  6  van      NN   *)))))))    van    -   3  Ann_Lee  *         *)        *)      3)

nw/demo/01  0  0  #        SYM  (TOP(NP*    -      -   -  Bo       *         (3
nw/demo/01  0  1  9        CD   *))         -      -   -  Bo       (CARDINAL) 3)

#end document
#begin document (nw/demo/01); part 001
nw/demo/01  1  0  It       PRP  (TOP(S(NP*) -      -   -  -        *         (ARG1*)   (7)
nw/demo/01  1  1  sold     VBD  (VP*)))     sell   01  2  -        *         (V*)      -

#end document
"""

CONLLU = """\
# newdoc id = first
# global.Entity = eid-etype-head-other
# newpar
# sent_id = a1
# speaker = Ann Lee
# text = Ines's van, red, left.
1-2 Ines's _ _ _ _ _ _ _ _
1 Ines Ines PROPN NNP Number=Sing 3 nmod:poss _ Entity=(e2-object-3(e1-person-1)|NER=B-PERSON
2 's 's PART POS _ 1 case _ _
3 van van NOUN NN _ 7 nsubj _ Entity=e2)|SpaceAfter=No
4 , , PUNCT , _ 5 punct _ _
5 red red ADJ JJ _ 3 amod _ SpaceAfter=No
6 , , PUNCT , _ 5 punct _ _
7 left leave VERB VBD _ 0 root _ SpaceAfter=No
8 . . PUNCT . _ 7 punct _ _

# sent_id = a2
# text = A wheel fell that squeaked
1 A a DET DT _ 2 det _ Bridge=e2<e3|Entity=(e3[1/2]-object-2|Note=x
2 wheel wheel NOUN NN _ 3 nsubj _ Entity=e3[1/2])
3 fell fall VERB VBD _ 0 root _ _
3.1 _ _ _ _ _ _ _ 3:obl Entity=(e2-object-1)
4 that that PRON WDT _ 5 nsubj _ Entity=(e3[2/2]-object-2
5 squeaked squeak VERB VBD _ 2 acl _ Entity=e3[2/2])

# newdoc id = second
# global.Entity = eid-etype-head-other
# sent_id = b1
# text = It stopped
1 It it PRON PRP _ 2 nsubj _ Entity=(e9-object-1)
2 stopped stop VERB VBD _ 0 root _ _

"""
CONLLU = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(keepends=True))

JSONLINES = """\
{"doc_key": "one", "sentences": [["Ines", "Roy", "left"], ["She", "ran"]], \
"speakers": [["A B", "A B", "A B"], ["-", "-"]], "clusters": [[[0, 1], [3, 3]]], "genre": "né"}
{"doc_key": "two", "sentences": [["Rain", "fell"]], "clusters": []}
"""

PIECES_RECORD = {
    "doc_key": "bc/boats_0",
    "sentences": [["[CLS]", "O", "##mar", "sold", ".", "He", "[SEP]"], ["[CLS]", "le", "##ft", "[SEP]"]],
    "speakers": [["[SPL]", *"AAAAB", "[SPL]"], ["[SPL]", *"BB", "[SPL]"]],
    "subtoken_map": [0, 0, 0, 1, 2, 3, 3, 3, 4, 4, 4],
    "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1],
    "clusters": [[[1, 2], [5, 5]]],
}
PRECO_RECORD = {
    "id": "dev_00001",
    "sentences": [["Omar", "Roy", "sold"], ["He", "left"]],
    "mention_clusters": [[[0, 0, 2], [1, 0, 1]]],
}

GAP = """\
ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
x-1\t"Zoë Roy" met Ida, and she waved.\tshe\t23\tZoë Roy\t1\tTRUE\tIda\t14\tFALSE\t-
x-2\tTom saw Raj's dog bite him.\thim\t23\tTom\t0\tFALSE\tRaj\t8\tTRUE\t-
"""

TEXTS = {"conll": CONLL, "conllu": CONLLU, "jsonlines": JSONLINES}


def saved(folder, content, name="input"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def written(corpus, path, format=None):
    """The corpus after a trip through a file, and the warnings on the way there."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        write(corpus, path, format)
        said = "\n".join(str(warning.message) for warning in caught)
        return read(path), said


def nodes_of(mentions, row):
    listed = mentions.nodes[mentions.node_offsets[row] : mentions.node_offsets[row + 1]].tolist()
    return tuple(listed or range(mentions.start[row], mentions.end[row]))


def entities(corpus):
    found = defaultdict(list)
    for row, entity in enumerate(corpus.mentions.entity):
        found[entity].append(nodes_of(corpus.mentions, row))
    return sorted(map(sorted, found.values()))


def content(corpus):
    """Everything in a corpus, as plain values that do not depend on its table of strings."""

    def plain(name, column):
        is_text = name in (*TEXT_COLUMNS, "label", "dependencies")
        return [corpus.strings[number] for number in column] if is_text else np.asarray(column).tolist()

    def table(columns):
        return {name: plain(name, column) for name, column in vars(columns).items()}

    arrays = ("parts", "layers", "document_sentences", "sentence_tokens", "starts_paragraph")
    tables = ("mentions", "constituents", "named_entities", "roles", "empty_nodes")
    return {
        "names": corpus.names,
        "entities": entities(corpus),
        "heads": {nodes_of(corpus.mentions, row): head for row, head in enumerate(corpus.mentions.head.tolist())},
        **{name: getattr(corpus, name).tolist() for name in arrays},
        **{name: table(getattr(corpus, name)) for name in tables},
        **table(corpus.tokens),
    }


def with_mentions(corpus, spans, predicted=False):
    """`spans` are (start, end, entity). A prediction's heads are the last words."""
    start, end, entity = np.array(spans, np.int32).reshape(-1, 3).T
    document = np.searchsorted(corpus.document_tokens, start, side="right") - 1
    links = {"antecedent": np.full(len(start), -1, np.int32), "confidence": np.full(len(start), 0.5, np.float32)}
    extra = {"head": end - 1, **links} if predicted else {}
    return replace(corpus, mentions=Mentions.plain(document, start, end, entity, **extra))


_WORDS = ["a", "#", "-", "_", "(", "1)", "(2)", "*", "|", "é", "🙂", "New York", "Entity=(1)", '"', "\\", "0", "newdoc"]
_LABELS = ["NP", "ARG0", "ORG", "x", "V"]
_IDS = {text: number for number, text in enumerate(["", *_WORDS, *_LABELS, "Ann Lee", "0:root"])}


def _nested(chance, start, end):
    yield start, end
    if chance.random() < 0.7:
        cut = chance.randint(start, end - 1)
        for first, stop in ((start, cut), (cut, end)):
            if first < stop:
                yield from _nested(chance, first, stop)


def _apart(chance, start, end):
    cuts = sorted(chance.sample(range(start, end + 1), chance.randint(0, end - start)))
    return [span for span in zip(cuts, cuts[1:], strict=False) if chance.random() < 0.7]


def _columns(rows, count):
    return np.array(rows, np.int32).reshape(-1, count).T.copy()


def _random_mentions(chance, order, tangled):
    """`order` lists a document's nodes. Unless `tangled`, mentions are distinct spans and no entity's overlap."""
    rows, used, numbers = [], defaultdict(set), {}
    for first in sorted(chance.choices(range(len(order)), k=len(order) // 2 + 1) if order else []):
        nodes, entity = order[first : first + chance.randint(1, 5)], chance.randrange(4)
        if tangled and chance.random() < 0.3:
            nodes = [node for node in nodes if node == nodes[0] or chance.random() < 0.6]
        if not tangled and (used[entity] & set(nodes) or any(nodes == row[0] for row in rows)):
            continue
        used[entity] |= set(nodes)
        rows.append((nodes, numbers.setdefault(entity, len(numbers)), first))
    table, listed = [], []
    for nodes, entity, first in rows:
        tokens = [node for node in nodes if node >= 0]
        before = sum(node >= 0 for node in order[:first])
        listed.append([] if tokens == nodes == order[first : first + len(nodes)] else nodes)
        table.append(
            (0, min(tokens, default=before), max(tokens, default=before - 1) + 1, entity, chance.choice(nodes))
        )
    offsets = np.cumsum([0, *map(len, listed)], dtype=np.int32)
    return Mentions(*_columns(table, 5), offsets, np.array(sum(listed, []), np.int32))


def _random_document(chance, tangled):
    bounds = np.cumsum([0, *(chance.randint(1, 7) for _ in range(chance.randint(0, 4)))], dtype=np.int32)
    head, order, trees, names, roles, empty = [], [], [], [], [], []

    def label():
        return _IDS[chance.choice(_LABELS[:-1])]

    for sentence, (start, end) in enumerate(zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)):
        for token in range(start, end):
            head.append(chance.randrange(start, token) if token > start else -1)
            order.append(token)
            if tangled and chance.random() < 0.15:
                order.append(-2 - len(empty))
                empty.append((sentence, token - start + 1, 1, _IDS["0:root"], *map(_IDS.get, ["é", "", "V", "x", "0"])))
        trees += [(*span, label()) for span in _nested(chance, start, end)]
        names += [(*span, label()) for span in _apart(chance, start, end)]
        for verb in sorted(chance.sample(range(start, end), chance.randint(0, min(2, end - start)))):
            roles += [(*span, label(), verb) for span in _apart(chance, start, verb)]
            roles.append((verb, verb + 1, _IDS["V"], verb))

    def column(*texts):
        return np.array([_IDS[chance.choice(texts)] for _ in head], np.int32)

    tags = {name: column("x", "NP") for name in ("tag", "universal_tag", "relation")}
    optional = {"lemma": column("", "é", "#"), "sense": column("", "0"), "speaker": column("", "Ann Lee", "Ann Lee")}
    optional["morphology"] = optional["sense"]
    spaces = np.array([chance.random() < 0.7 for _ in head], np.bool_)
    return Corpus(
        strings=Strings.of(list(_IDS)[1:]),
        names=(chance.choice(["", "a/b.c", "two words", "<é>", "x_1", "#n", "(q); part 2"]),),
        parts=np.array([chance.choice([0, 0, 1, 12])], np.int32),
        layers=np.array([sum(Layer)], np.uint8),
        document_sentences=np.array([0, len(bounds) - 1], np.int32),
        sentence_tokens=bounds,
        starts_paragraph=np.array([chance.random() < 0.5 for _ in bounds[1:]], np.bool_),
        tokens=Tokens(word=column(*_WORDS), head=np.array(head, np.int32), space_after=spaces, **tags, **optional),
        mentions=_random_mentions(chance, order, tangled),
        constituents=Spans(*_columns(trees, 3)),
        named_entities=Spans(*_columns(names, 3)),
        roles=Roles(*_columns(roles, 4)),
        empty_nodes=EmptyNodes(*_columns(empty, 9)),
    )


def random_corpus(seed, tangled=False):
    """Every layer, with awkward words. `tangled` adds empty nodes, gaps, and repeated and crossing mentions."""
    chance = random.Random(seed)
    return concatenate(_random_document(chance, tangled) for _ in range(chance.randint(1, 4)))


GAP_KEY = """\
ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
one\tTom met Raj. He waved.\tHe\t13\tTom\t0\tTRUE\tRaj\t8\tFALSE\t-
two\tAna met Lea. She waved.\tShe\t13\tAna\t0\tTRUE\tLea\t8\tFALSE\t-
three\tIda met Eva on her way.\ther\t15\tIda\t0\tFALSE\tEva\t8\tTRUE\t-
"""
