"""Resolved text for given clusters."""

import pickle
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coref_nb
from coref_nb import InputError
from coref_nb.language import wording
from coref_nb.resolver import display
from coref_nb.resolver.located import LocatedCorpus
from marked_text import result_of

CASES = {
    "[1 Omar] sold [1 his] boat.": "Omar sold Omar's boat.",
    "[1 Lena] said it surprised [1 her] and [1 her] team.": "Lena said it surprised Lena and Lena's team.",
    "[1 Lena] says the boat is [1 hers].": "Lena says the boat is Lena's.",
    "[1 Jonas] lost [1 his] hat.": "Jonas lost Jonas's hat.",
    "[1 The girls] lost [1 their] hats.": "The girls lost the girls' hats.",
    "[1 The children] lost [1 their] hats.": "The children lost the children's hats.",
    "[1 Omar's] boat sank, and [1 he] cried.": "Omar's boat sank, and Omar cried.",
    "[1 Omar] didn’t sell [1 his] boat.": "Omar didn’t sell Omar’s boat.",
    "[1 Ravi and Mei] came late. [1 They] apologised.": "Ravi and Mei came late. Ravi and Mei apologised.",
    "[1 Ravi and Mei] came. [1 They] are sorry.": "Ravi and Mei came. Ravi and Mei are sorry.",
    # Capitals and articles
    "I saw [1 the boat]. [1 It] was red.": "I saw the boat. The boat was red.",
    "[1 A dog] barked, and I fed [1 it].": "A dog barked, and I fed the dog.",
    "[1 Two cats] sat there. I fed [1 them].": "Two cats sat there. I fed the two cats.",
    "[1 A man from Oslo] lost [1 his] hat, so [1 he] left.": (
        "A man from Oslo lost the man's hat, so the man from Oslo left."
    ),
    "[1 NASA engineers] came, and I met [1 them].": "NASA engineers came, and I met NASA engineers.",
    "I read [1 setup.py]. [1 It] is long.": "I read setup.py. setup.py is long.",
    "We call [1 flush()] first. [1 It] is slow.": "We call flush() first. flush() is slow.",
    "I like [1 eBay]. [1 It] is cheap.": "I like eBay. eBay is cheap.",
    'I saw [1 the boat]. "[1 It] sank," I said.': 'I saw the boat. "The boat sank," I said.',
    # Nesting
    "[1 Omar] sold [2 [1 his] boat]. [1 He] misses [2 it].": "Omar sold Omar's boat. Omar misses Omar's boat.",
    "[1 The man] waved. [2 [1 His] dog] ran, and I fed [2 it].": (
        "The man waved. The man's dog ran, and I fed the man's dog."
    ),
    "[1 Omar] met [2 [1 his] sister]. [3 [2 Her] dog] ran. [3 It] fell.": (
        "Omar met Omar's sister. Omar's sister's dog ran. Omar's sister's dog fell."
    ),
    "[1 The man who lost [1 his] hat] left.": "The man who lost the man's hat left.",
    "[1 Tomas Reyes, a baker], sold [1 his] shop.": "Tomas Reyes, a baker, sold Tomas Reyes's shop.",
    # The best mention stands for the cluster, wherever it is.
    "When [1 she] woke, [1 Nora] smiled.": "When Nora woke, Nora smiled.",
    "[1 The mayor] came. [1 Ingrid] spoke, and [1 she] left.": "The mayor came. Ingrid spoke, and Ingrid left.",
    "[1 The old\r\nbridge] fell, and I miss [1 it].": "The old\r\nbridge fell, and I miss the old bridge.",
    # Contractions and agreement
    "[1 Omar] knows [1 he]'s late.": "Omar knows Omar is late.",
    "[1 Omar] knows [1 he]’s been late.": "Omar knows Omar has been late.",
    "[1 Omar] says [1 he]'s taken the boat.": "Omar says Omar has taken the boat.",
    "[1 Omar] said [1 he]'d come.": "Omar said Omar would come.",
    "[1 Omar] said [1 he]'d seen a whale.": "Omar said Omar had seen a whale.",
    "[1 Omar] says [1 he]'ll come.": "Omar says Omar will come.",
    "[1 The boys] say [1 they]'re late.": "The boys say the boys are late.",
    "[1 The team] won. [1 They]'ve gone home.": "The team won. The team has gone home.",
    "[1 The team] won. [1 They] always try hard.": "The team won. The team always tries hard.",
    "[1 The team] won. [1 They] don't care.": "The team won. The team doesn't care.",
    "[1 The team] won. Are [1 they] happy?": "The team won. Is the team happy?",
    "[1 The team] won. [1 They], however, are sad.": "The team won. The team, however, is sad.",
    "[1 A lot of the boats] leak. [1 They] are old.": "A lot of the boats leak. A lot of the boats are old.",
    "[1 A crew of sailors] came in [1 their] boat.": "A crew of sailors came in the crew of sailors' boat.",
    "[1 Ravi and Jonas] lost [1 their] way.": "Ravi and Jonas lost Ravi and Jonas's way.",
    "[1 Some sailors] came. [1 They] sang.": "Some sailors came. The sailors sang.",
    # Her
    "[1 Lena] fell, and a nurse offered [1 her] crutches.": "Lena fell, and a nurse offered Lena crutches.",
    "[1 Lena] gave [1 her] speech.": "Lena gave Lena's speech.",
    "[1 Lena] left, and Omar gave [1 her] coat to Tom.": "Lena left, and Omar gave Lena's coat to Tom.",
    "[1 Lena] left, and Omar gave [1 her] mother a ring.": "Lena left, and Omar gave Lena's mother a ring.",
    "[1 Ines] rang. Speak to [1 her] this evening.": "Ines rang. Speak to Ines this evening.",
    # Clean names
    "[1 Our kettle] leaks, so I replaced [1 it].": "Our kettle leaks, so I replaced our kettle.",
    "[1 Steel giant Varn] is growing. [1 It] hires.": "Steel giant Varn is growing. Varn hires.",
    "[1 The Leeds native] sang. [1 Wick] bowed. [1 He] left.": "The Leeds native sang. Wick bowed. Wick left.",
    '"[1 My dear Mr. Quill]," I said, but [1 he] left.': '"My dear Mr. Quill," I said, but Mr. Quill left.',
    "Open [1 the **vault]** now. [1 It] is full.": "Open the **vault** now. The **vault** is full.",
    "I read [1 the “Tides] ” once. [1 It] is long.": "I read the “Tides ” once. The Tides is long.",
    "[1 QUILL'S] RETURN\n\n[1 Quill] came. [1 He] sat.": "QUILL'S RETURN\n\nQuill came. Quill sat.",
    "[1 Omar Aziz] came. [1 Aziz] sat. [1 He] ate.": "Omar Aziz came. Aziz sat. Omar Aziz ate.",
    "[1 Hope] waved as [1 she] left.": "Hope waved as Hope left.",
}
LEFT_ALONE = [
    "[1 He] said that [1 he] lost [1 his] hat.",
    "Prices [1 rose] sharply. [1 It] surprised nobody.",
    "[1 Omar] hurt [1 himself].",
    '"[1 I] lost [1 my] hat," [1 Omar] said.',
    '"Are [1 you] there, [1 Omar]?"',
    "[1 Omar Aziz] came. [1 The sailor] was tired.",
    "[1 A picture of [1 its] frame] hung there.",
    "[1 Every sailor] has [1 his] own bunk.",
    "[1 No ship] came. [1 It] was late.",
    "[1 Ines] rang. Write to [1 her] tomorrow.",
    "I baked [1 four pies] and sold [1 them] all.",
    "[1 Ravi and Mei] came. Both of [1 them] sang.",
    "[1 Many sailors] lost [1 their] hats.",
    "[1 The printer] broke, so I rang [1 IT] today.",
    "[1 A user] forgets [1 his] or [1 her] key, and [1 he]/[1 she] rings.",
    "[1 The boat] is old, isn't [1 it]?",
    "[1 The team] won. [1 They] all cheered.",
    "[1 The team] won. [1 They] sing and dance.",
    "[1 Lena] woke, and Omar brought [1 her] tea.",
    '"[1 My boat] leaks," Omar said. [1 It] sank.',
    "Harbour [1 fees]\n\n[1 They] rose.",
    "Take [1 the list] and call `next([1 it])` twice.",
    "Take [1 the list].\n\n```\nprint [1 it] now\n```\n",
    "Take [1 the list].\n\n    x = 1  # Sort [1 it] first.\n",
    "Take [1 the list]. <code>Sort [1 it] first.</code>",
]


@pytest.mark.parametrize("marked", CASES)
def test_resolved_text_reads_properly(marked):
    assert result_of(marked).resolved_text == CASES[marked]


@pytest.mark.parametrize("marked", LEFT_ALONE)
def test_left_alone(marked):
    result = result_of(marked)
    assert result.clusters and result.resolved_text == result.text


def test_a_generic_plural_keeps_the_pronoun_that_it_binds():
    marked, links = "[1 Farmers] insure [1 their] crops. [1 They] must.", [(-1, 0), (0, 1), (1, 1)]
    assert result_of(marked, links, min_confidence=0).resolved_text == "Farmers insure their crops. Farmers must."


def test_first_and_second_person_on_request():
    marked = '"[1 I]\'m sure [1 I] have [1 my] hat," [1 Omar] said.'
    assert result_of(marked, replace="pronouns").resolved_text == '"Omar is sure Omar has Omar\'s hat," Omar said.'


def test_all_mentions_on_request():
    result = result_of("[1 Omar Aziz] came. [1 The sailor] rested. [2 [1 The sailor's] boat] sank. [2 It] was old.")
    expected = "Omar Aziz came. Omar Aziz rested. Omar Aziz's boat sank. Omar Aziz's boat was old."
    assert result.rewrite(replace="all") == expected


def test_names_that_hold_each_other_come_to_an_end():
    result = result_of("[1 [2 Its] owner] fed [2 [1 his] dog]. [1 He] loved [2 it].")
    assert result.text != result.resolved_text and len(result.resolved_text) < 4 * len(result.text)


def test_a_markdown_heading_does_not_replace_a_pronoun():
    assert result_of("[1 # Harbour bridge]\n\n[1 The bridge] is old. [1 It] sways.").resolved_text.endswith(
        "The bridge sways."
    )
    assert result_of("[1 # Harbour bridge]\n\n[1 It] sways.").resolved_text.endswith("It sways.")


def test_choosing_the_representative():
    marked = "[1 The mayor] came. [1 Ingrid] spoke, and [1 her] voice shook."
    assert result_of(marked).clusters[0].representative.text == "Ingrid"
    first = pickle.loads(pickle.dumps(result_of(marked, representative=lambda cluster: cluster[0])))
    assert first.clusters[0].representative.text == "The mayor"
    assert first.resolved_text.endswith("and the mayor's voice shook.")
    assert first.rewrite(representative=lambda cluster: "PERSON-1").endswith("and PERSON-1's voice shook.")
    assert first.rewrite(representative=lambda cluster: None) == first.text
    with pytest.raises(InputError, match="return one of the mentions"):
        first.rewrite(representative=lambda cluster: 3)


@pytest.mark.parametrize("pair", "go:goes watch:watches try:tries play:plays were:was Do:Does see:sees".split())
def test_third_person_singular(pair):
    plain, singular = pair.split(":")
    assert wording.third_person_singular(plain) == singular


def test_marked_text_nests_and_colours():
    result = result_of("[1 Omar] sold [2 [1 his] boat]. [2 It] sank.")
    assert (
        display.marked_text(result.text, result.clusters, coloured=False) == "[Omar]1 sold [[his]1 boat]2. [It]2 sank."
    )
    assert "\x1b[33m[\x1b[36m[his]1\x1b[33m boat]2\x1b[0m." in display.marked_text(
        result.text, result.clusters, coloured=True
    )


@pytest.mark.parametrize("replace", ["third-person", "pronouns", "all"])
def test_edits_never_overlap_in_the_sample(replace):
    results = coref_nb.load(replace=replace, min_confidence=0).predict(
        LocatedCorpus.spelled_out(coref_nb.read_sample()).texts
    )
    assert all(result.edits for result in results)
    assert all(first.end <= second.start for result in results for first, second in pairwise(result.edits))


@given(
    st.lists(st.tuples(st.sampled_from("he her they 's 're are do I Omar the dog , . and".split()), st.integers(0, 2))),
    st.sampled_from(["third-person", "pronouns", "all"]),
)
def test_any_clusters_give_orderly_edits(words, replace):
    result = result_of(" ".join(f"[{entity} {word}]" if entity else word for word, entity in words), replace=replace)
    bounds = [0, *(place for edit in result.edits for place in edit[:2]), len(result.text)]
    assert bounds == sorted(bounds)
