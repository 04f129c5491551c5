import json
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coref_nb
from coref_nb import InputError, InputWarning
from toy_language import toy_model

resolver = coref_nb.load()


def hidden(text, spans=(), markup=None):
    return resolver.with_options(markup=markup).pseudonymise(text, spans).text


def test_each_person_has_one_label_under_all_forms_of_their_name():
    result = resolver.pseudonymise("Robert Hale met Nora Berg in Oslo. Mr. Hale paid, and she thanked Bob Hale's wife.")
    assert result.text == "PERSON_1 met PERSON_2 in Oslo. Mr. PERSON_1 paid, and she thanked PERSON_1's wife."
    assert result.labels == {"PERSON_1": ["Robert Hale", "Hale", "Bob Hale"], "PERSON_2": ["Nora Berg"]}
    assert result.edits[:2] == [(0, 11, "PERSON_1"), (16, 25, "PERSON_2")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Bennet spoke. Mrs. Bennet wept.", "Mr. PERSON_1 spoke. Mrs. PERSON_2 wept."),
        ("Mary Evans met Jane Evans.", "PERSON_1 met PERSON_2."),
        ("did priya send it? i told oluwaseun", "did PERSON_1 send it? i told PERSON_2"),
        ("NORA BERG WAS ARRESTED. BERG SAID NOTHING.", "PERSON_1 WAS ARRESTED. PERSON_1 SAID NOTHING."),
        ("Zoë Müller left. Later Zoe Muller came back.", "PERSON_1 left. Later PERSON_1 came back."),
        ("She wrote to Zoe\u0308, to Пётр Иванов and to 王伟.", "She wrote to PERSON_1, to PERSON_2 and to PERSON_3."),
        ("I met J. K. Rowling and Conan O'Brien.", "I met PERSON_1 and PERSON_2."),
        ("Anna Bergström signed the Ber-\ngström file.", "PERSON_1 signed the PERSON_1 file."),
        ("Nora Berg knows the Bergs.", "PERSON_1 knows the PERSON_1."),
        ("Will Baker said that he will come.", "PERSON_1 said that he will come."),
        ("Nora Berg is nberg, noraberg or nora85.", "PERSON_1 is PERSON_1, PERSON_1 or PERSON_1."),
        ("Mark Brown is at https://x.org/mark-brown now.", "PERSON_1 is at https://x.org/PERSON_1 now."),
        ("To: Omar Haddad <o'haddad@x.org>", "To: PERSON_1 <EMAIL_ADDRESS_1>"),
        ("Write to a.b@x.org or A.B@x.org, not c@x.org.", "Write to {0}1 or {0}1, not {0}2.".format("EMAIL_ADDRESS_")),
        ("PERSON_1 met Nora and [CUSTOMER].", "PERSON_1 met PERSON_2 and [CUSTOMER]."),
    ],
)
def test_names_are_hidden(text, expected):
    assert hidden(text) == expected
    assert hidden(expected) == expected


@pytest.mark.parametrize(
    "text", ["", " \n", "Don't go to London on Monday.", "The World Health Organization praised Microsoft [sic]."]
)
def test_other_words_stay(text):
    assert resolver.pseudonymise(text) == (text, {}, [])


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("markup", "template", "names"),
    [
        (
            "html",
            '<p>{} <b>{}</b> smiled.</p><img alt="{}" src="/{}.png"><!-- by Dr. {} --><script>get{}()</script>',
            [("Zo&euml;", 1), ("Berg", 1), ("Will Stone", 2), ("zo%C3%AB_berg", 1), ("Green", 3), ("ZoeBerg", 1)],
        ),
        (
            "markdown",
            '---\nauthor: {}\n---\n**{}** wrote `{}`.\n\n```python\nuser = User("{}")  # TODO({}): len(args)\n```\n',
            [("Oluwaseun Adeyemi", 1), ("Omar Haddad", 2), ("omar_haddad", 2), ("HADDAD", 2), ("marcus", 3)],
        ),
        ("subtitles", "WEBVTT\n\n00:00.000 --> 00:01.000\n<v {}>Where is {}?\n", [("Priya", 1), ("Nora", 2)]),
    ],
)
def test_names_in_markup_and_code_are_hidden_and_the_rest_stays(markup, template, names, declared):
    source, expected = (template.format(*words) for words in zip(*((n, f"PERSON_{k}") for n, k in names), strict=True))
    assert hidden(source, markup=markup if declared else None) == expected


def test_a_speaker_of_subtitles_is_a_person():
    assert "Brown" not in hidden("WEBVTT\n\n00:00.000 --> 00:01.000\n<v Brown>Sit down.\n", markup="subtitles")


def test_names_in_another_language_are_hidden():
    with pytest.warns(InputWarning, match="another language"):
        text = hidden("Hier wohnt Jürgen Klopp mit seiner Frau Ulla, und er ist nicht mit ihr nach Hause gefahren.")
    assert not re.search("Jürgen|Klopp|Ulla", text) and "mit seiner" in text


def test_a_model_of_another_language_is_refused():
    with pytest.raises(InputError, match="only in English"):
        coref_nb.load(toy_model()).pseudonymise("Nora")


def spans_of(text, **types):
    return [(*re.search(re.escape(words), text).span(), type) for type, words in types.items()]


def test_spans_add_to_our_findings_and_join_our_entities():
    text = "Nora Berg of Acme Holdings Ltd rang 555-0100. Acme paid zqx. Nora thanked Zqx."
    spans = spans_of(text, LOCATION="Nora Berg", ORG="Acme Holdings Ltd", phone="555-0100", PERSON="zqx")
    assert hidden(text, spans) == "PERSON_1 of ORG_1 rang PHONE_1. ORG_1 paid PERSON_2. PERSON_1 thanked PERSON_2."


def test_overlapping_spans_are_hidden_whole():
    text = "Nora lives at 12 Nora Berg Street, flat 4."
    spans = spans_of(text, ADDRESS="12 Nora Berg Street", OTHER="Street, flat 4")
    assert hidden(text, iter(spans)) == "PERSON_1 lives at ADDRESS_1."


@pytest.mark.parametrize("spans", [[(0, 4)], [(0, 99, "X")], [(3, 1, "X")], [(0, 4, 5)], [("0", 4, "X")], "X", 3])
def test_bad_spans_are_refused(spans):
    with pytest.raises(InputError):
        resolver.pseudonymise("Nora left.", spans)


@pytest.mark.parametrize("text", [None, b"Nora", ["Nora"]])
def test_only_a_string_is_taken(text):
    with pytest.raises(InputError, match="must be a string"):
        resolver.pseudonymise(text)


PIECES = ["Nora", "Berg", "<b>", "`", "&amp;", "%41", "\\u00e9", "-\n", "@x.org", "_1", " ", "\n\n", "'s", "\ud800"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join),
    st.sampled_from([None, "html", "markdown"]),
)
def test_labels_and_edits_restore_any_text(text, markup):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        result = resolver.with_options(markup=markup).pseudonymise(text)
    rebuilt, done = "", 0
    for start, end, label in result.edits:
        assert done <= start < end and text[start:end] in result.labels[label]
        rebuilt, done = rebuilt + text[done:start] + label, end
    assert rebuilt + text[done:] == result.text
    assert json.dumps(result)


def test_a_representative_function_is_offered_names_that_occur_once():
    anonymous = coref_nb.load(replace="all", representative=lambda cluster: cluster.type.upper())
    resolved = anonymous.resolve("Omar sold his boat. Nora Berg bought a car.").resolved_text
    assert resolved == "PERSON sold PERSON's boat. PERSON bought a car."
