"""A replacement is never empty."""

import pytest

import coref_nb


@pytest.mark.parametrize("mark", ["«", "»", "“", "(", "[", "{", "<", "`", "**", "_", '"'])
@pytest.mark.parametrize("rest", ["It opens a quote.", "Its shape is odd.", "It's old."])
def test_a_name_of_marks_replaces_nothing(mark, rest):
    text = f"{mark} is a guillemet. {rest}"
    pronoun = text.index("It")
    mentions = [(0, len(mark)), (pronoun, pronoun + 2 + rest.startswith("Its"))]
    for given in (None, mentions):
        edits = coref_nb.load(min_confidence=0).resolve(text, mentions=given).edits
        assert all("guillemet" in edit.text for edit in edits)


@pytest.mark.parametrize("token", ["", " ", "\n"])
def test_a_blank_token_is_not_inflected(token):
    result = coref_nb.load().resolve_tokens([["The", "team", "won", "."], ["they", token, "fast", "."]])
    assert result.resolved_text in (result.text, result.text.replace("they", "the team"))


@pytest.mark.parametrize("words", ["", " "])
def test_blank_words_of_ones_own_leave_the_pronoun_and_its_verb(words):
    text = "Omar sold his boat. He's glad."
    assert coref_nb.load(representative=lambda cluster: words).resolve(text).resolved_text == text
