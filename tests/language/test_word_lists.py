import numpy as np

from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import WordList, codes, flags_by_word, label_numbers

WORDS = Strings.of(["Oak", "oak", "o’clock", "elm"])


def test_a_list_ignores_case_and_curls_and_gives_the_empty_string_nothing():
    assert codes({1: "oak OAK", 2: "o'clock"}, default=9).of(WORDS).tolist() == [0, 1, 1, 2, 9]


def test_a_word_has_all_its_flags():
    flags = WordList(flags_by_word({1: "oak elm", 1 << 60: "elm"}), np.int64)
    assert flags.of(WORDS).tolist() == [0, 1, 1, 0, 1 + (1 << 60)]


def test_labels_are_matched_exactly():
    assert label_numbers(WORDS, ["elm", "Oak"]).tolist() == [0, 2, 0, 0, 1]
