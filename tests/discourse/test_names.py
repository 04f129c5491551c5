import functools
import itertools
import random
import re
import unicodedata

import numpy as np
import pytest

from coref_kernels.discourse.name_clash import Clash, names_clash, share_a_group
from coref_kernels.discourse.name_records import GROUP_BITS, EntityType, Shape
from coref_kernels.grammar import Gender
from coref_kernels.jit import kernel
from coref_nb import read
from coref_nb.annotation import annotate, annotate_texts
from coref_nb.corpus.strings import Strings
from coref_nb.discourse.names import name_words
from coref_nb.language import given_names
from coref_nb.language.knowledge import word_knowledge
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import span_facts

MARK = re.compile(r"«([^»]*)»(\d)")


@kernel
def compare(rows, one, other):
    return names_clash(rows[one], rows[other]), share_a_group(rows[one].groups, rows[other].groups)


@functools.cache
def named(text):
    """The rows of a text's names, and the spelling of each."""
    corpus, start, end = annotate_texts([text])
    rows = analyse(corpus).names.rows
    return rows, [text[start[row["start"]] : end[row["end"] - 1]] for row in rows]


# Every name is marked, with the number of its entity.
CLUSTERED = [
    "«Mary Evans»1 won. «Jane Evans»2 lost. «Mary»1 smiled at «Jane»2. «Evans»2 wept.",
    "«Robert Hale»1 joined in May. «Bob Hale»1 stayed. «R. Hale»1 signed. «Mr. Hale»1 and «Mrs. Hale»2 left.",
    "«Mrs. Orme»1 met «Mr. Orme»2 and «Miss Orme»3. «Orme»2 bowed. The «Ormes»4 are kind.",
    "«Mrs. Aldous»1 called her daughter. «Clara Aldous»2 came down. «Mrs. Aldous»1 handed «Clara»2 a letter.",
    "«Laura Finch»1 spoke on Monday. «Mrs. Finch»1 promised reform.",
    "«Mr. Tom Finch»1 and «Mr. Carl Finch»2 came in. «Mr. Finch»3 sat down.",
    "«Mrs. Henry Finch»1 called. «Henry»2 was out. «Henry Finch»2 never came.",
    "«President Omar Diaz»1 spoke. «Diaz»1 waved. «Elena Diaz»2 smiled. «Diaz»1 left.",
    "«Margaret Voss»1, known to her family as «Peggy»1, ran the mill. «Peggy»1 hired six men.",
    "«Samuel Clemens»1, better known as «Mark Twain»1, wrote books. «Twain»1 died.",
    "«Ellen Rao»1, known as a friend of «Omar»2, wrote books.",
    '«Walter "Tiny" Boyd»1 runs the shelter. «Boyd»1 opened it.',
    '«Elizabeth Marsh»1 came in. "Sit down, «Lizzy»1," said «Omar»2.',
    "«Robert»1 went home. «Bob»2 stayed.",
    "«NORA QUILL»1\n\nThe first person to arrive at the hall was «Nora\nQuill»1. My dear «Nora»1, sit.",
    "«Ludwig van Beethoven»1 met «Conan O'Brien»2. «Beethoven»1 liked «O’Brien»2's hair.",
    "«Ngozi Okonjo-Iweala»1 spoke. Everyone thanked «Okonjo-Iweala»1.",
    "«Zoë Brontë»1 sold her café. «Zoe»1 moved. «Alice_Reed»2 bought it, and «Alice»2 runs it.",
    "«Martin Luther King Jr.»1 spoke. «Dr. King»1 is remembered, and the King is not.",
    "«Henry VII»1 was the father of «Henry VIII»2.",
    "The «World Health Organization»1 warned us. The «WHO»1 acted.",
    "The «Food and Drug Administration»1 («FDA»1) agreed.",
    "«Zentek Inc.»1 sued «Orbix Motor Company»2. «Zentek»1 won and «Orbix»2 lost.",
    "The «Supreme Court of Ohio»1«Ohio»2 sat. The «Supreme Court of Texas»3«Texas»4 did not.",
    "«Will»1 phoned. Will you ask «Will»1? «May»2 sold it after she retired in May.",
    "«PERSON_1»1 met «PERSON_2»2 [LAUGHTER]. «PERSON_1»1 left. «[NAME]»3 met «[NAME]»4.",
]


def names_of_spans(names, start, end, head):
    """For each span, the row of the name that its head is in, or -1. Ohio is not the name Ohio Supreme Court."""
    row = names.name_at[head]
    named = np.flatnonzero(row >= 0)
    first, stop = (names.rows[field][row[named]] for field in ("first", "stop"))
    row[named[(start[named] > first) | (end[named] < stop)]] = -1
    return row


def unmarked(marked):
    return MARK.sub(r"\1", re.sub(r"(?<=»\d)«[^»]*»\d", "", marked))  # A name straight after another is inside it.


@pytest.mark.parametrize("marked", CLUSTERED)
def test_names_are_found_whole_and_clustered(marked):
    rows, spellings = named(unmarked(marked))
    expected, entities = zip(*MARK.findall(marked), strict=True)
    assert spellings == list(expected)
    assert rows["identity"].tolist() == [entities.index(entity) for entity in entities]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("John", "Paul", Clash.CONTRADICTORY),
        ("Mary Evans", "Jane Evans", Clash.CONTRADICTORY),
        ("Mary Evans", "Mary Jones", Clash.CONTRADICTORY),
        ("Mr. Bennet", "Mrs. Bennet", Clash.CONTRADICTORY),
        ("Miss Bennet", "Mrs. Bennet", Clash.CONTRADICTORY),
        ("Mr. Darcy", "Elizabeth", Clash.CONTRADICTORY),
        ("A. Evans", "Mary Evans", Clash.CONTRADICTORY),
        ("the Oregon Supreme Court", "the US Supreme Court", Clash.CONTRADICTORY),
        ("North Korea", "South Korea", Clash.CONTRADICTORY),
        ("Mr. Hale", "Lisbon", Clash.CONTRADICTORY),
        ("PERSON_1", "PERSON_2", Clash.CONTRADICTORY),
        ("Elizabeth", "Miss Bennet", Clash.UNRELATED),
        ("America", "the United States", Clash.UNRELATED),
        ("Robert", "Bob", Clash.COMPATIBLE),
        ("the US Supreme Court", "the United States Supreme Court", Clash.COMPATIBLE),
        ("the Oregon Supreme Court", "the Supreme Court", Clash.COMPATIBLE),
    ],
)
def test_two_names_clash_in_either_order(one, other, expected):
    rows, _ = named(f"We wrote to {one} twice. Then we wrote to {other} again.")
    assert len(rows) == 2 and compare(rows, 0, 1)[0] == compare(rows, 1, 0)[0] == expected


def test_an_ambiguous_surname_fits_each_bearer():
    rows, _ = named(unmarked(CLUSTERED[5]))
    assert [compare(rows, *pair)[0] for pair in ((0, 1), (0, 2), (1, 2))] == [
        Clash.CONTRADICTORY,
        *2 * [Clash.COMPATIBLE],
    ]


@pytest.mark.parametrize(
    ("text", "entity_type", "gender", "is_sure"),
    [
        ("Vance spoke. Kelly Vance and I met. Ms. Vance left.", EntityType.PERSON, Gender.FEMININE, True),
        ("Greta_Lund spoke.", EntityType.PERSON, Gender.FEMININE, False),
        (
            "Oshu lost his hat. Oshu said he was cold. Then Oshu took his leave.",
            EntityType.PERSON,
            Gender.MASCULINE,
            False,
        ),
        (
            "Oshu lost her hat. Oshu said she was cold. Then Oshu took her leave.",
            EntityType.PERSON,
            Gender.FEMININE,
            False,
        ),
        ("[CUSTOMER] called.", EntityType.PERSON, Gender.UNKNOWN, False),
        ("{companyName} called.", EntityType.ORGANISATION, Gender.UNKNOWN, False),
        ("We use [CUSTOMER_EMAIL] too.", EntityType.OTHER, Gender.UNKNOWN, False),
        ("We work at General Motors.", EntityType.ORGANISATION, Gender.UNKNOWN, False),
        ("We live on King Street.", EntityType.PLACE, Gender.UNKNOWN, False),
    ],
)
def test_sort_and_gender_hold_for_the_whole_cluster(text, entity_type, gender, is_sure):
    rows, _ = named(text)
    assert set(rows[["entity_type", "gender", "gender_is_sure"]].tolist()) == {(entity_type, gender, is_sure)}


def test_a_part_of_a_name_is_not_that_name():
    names = analyse(annotate_texts(["Ask the Ohio Supreme Court and the Bank of Texas."])[0]).names
    start, end, head = np.array([(1, 5, 4), (2, 3, 2), (6, 10, 7), (9, 10, 9), (0, 1, 0)]).T
    assert names_of_spans(names, start, end, head).tolist() == [0, -1, 1, 2, -1]


def test_a_document_has_the_same_names_alone_as_in_a_batch():
    generator = random.Random(1)
    pieces = unmarked(" ".join(CLUSTERED)).split()
    texts = ["", *map(unmarked, CLUSTERED), *(" ".join(generator.choices(pieces, k=size)) for size in range(1, 90))]
    text = analyse(annotate_texts(texts)[0])
    name_at, rows = text.names
    assert np.all(text.tokens["sentence"][rows["start"]] == text.tokens["sentence"][rows["end"] - 1])
    assert np.array_equal(name_at[rows["first"]], np.arange(len(rows)))
    facts = [
        field for field in rows.dtype.names if field not in (*("start", "end", "first", "stop", "document"), "identity")
    ]
    for document, alone in enumerate(named(text)[0] for text in texts):
        own = np.flatnonzero(rows["document"] == document)
        assert rows[own][facts].tolist() == alone[facts].tolist()
        assert np.array_equal(rows["identity"][own], own[alone["identity"]])


def test_thousands_of_bearers_of_one_surname_stay_apart():
    given = ["Z" + "".join(letters) for letters in itertools.product("aeiou", "bdgkmnprst", repeat=2)]
    rows, _ = named(" ".join(f"Mr. {name} Evans sang." for name in given * 2))
    assert rows["identity"].tolist() == 2 * list(range(len(given)))


def test_keys_and_shapes_agree_with_python():
    texts = "Zoë ZOE zoe U.S. US J. O'Neil O’Neil Łukasz łukasz Иван ИВАН".split()
    texts += "東京 京都 iPhone 12 -- Émile Emile Emil B2".split()
    strings = Strings.of(texts)
    words = name_words(strings, word_knowledge(strings))[1:]

    def key(text):
        return re.sub("[.'’\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))

    def shape(text):
        letters = "".join(filter(str.isalpha, text))
        if not letters:
            return Shape.DIGITS if text.isdigit() else Shape.SIGN
        if letters.isupper() and not any(map(str.isdigit, text)):
            return Shape.INITIALS if text.count(".") >= len(letters) - 1 else Shape.UPPER
        return Shape.CAPITALISED if letters != letters.lower() else Shape.LOWER

    assert words["shape"].tolist() == list(map(shape, texts))
    for one, other in itertools.combinations(range(len(texts)), 2):
        assert (words["key"][one] == words["key"][other]) == (key(texts[one]) == key(texts[other]))


def test_given_names_share_a_group_as_their_lists_do():
    groups = [set(group.split()) for text in given_names._GROUPS.values() for group in text.split(",")]
    names = sorted(set().union(*groups))
    assert max(sum(name in group for group in groups) for name in names) <= 64 // GROUP_BITS
    rows = np.zeros(len(names), named("Bob")[0].dtype)
    rows["groups"] = given_names.NAME_GROUPS.of(Strings.of(names))[1:]
    for one, other in itertools.product(range(0, len(names), 9), range(len(names))):
        assert compare(rows, one, other)[1] == any({names[one], names[other]} <= group for group in groups)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("file", ["dev.conllu.gz", "dev.conll.gz"])
def test_identities_agree_with_gold_clusters_under_either_kind_of_tree(shared_data, file):
    corpus = annotate(read(shared_data / "ontogum" / file))
    names, gold = analyse(corpus).names, corpus.mentions
    row = names_of_spans(names, gold.start, gold.end, span_facts(corpus, gold.start, gold.end)[0])
    whole = (row >= 0) & (gold.end == names.rows["end"][row])
    latest, agreed = {}, []
    for identity, entity in zip(names.rows["identity"][row[whole]], gold.entity[whole], strict=True):
        if identity in latest:
            agreed.append(latest[identity] == entity)
        latest[identity] = entity
    assert len(agreed) > 200 and np.mean(agreed) > 0.9
