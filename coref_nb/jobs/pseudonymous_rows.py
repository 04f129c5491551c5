"""Rows with labels in place of names. They are resolved only afterwards, so no result can hold a name."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from coref_nb.corpus.conversation import Conversation, utterances_of
from coref_nb.formats.rows.parsing import ParsedRows
from coref_nb.jobs.added import RESULT_COLUMNS
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.pseudonyms import Pseudonymised, pseudonymised
from coref_nb.resolver.source_words import NO_TOKENS, Tokens


def pseudonymise_rows(rows: ParsedRows, tokens: list[Tokens]) -> tuple[list[Any], list[dict[str, int]]]:
    """In place. Returns the labels and their genders. File names and earlier results go along with the text."""
    records, labels, genders, columns = list(rows.records()), [], [], {*rows.text_columns, *RESULT_COLUMNS}
    for at, row in enumerate(records):
        text, file, column = rows.texts[at], rows.files[at], rows.text_columns[at]
        own = [key for key in row if key.removeprefix("input_") in columns or row[key] == file]
        (rows.files[at], *values), found = without_names([file, *map(row.get, own), tokens[at][1]], text, tokens[at])
        row.update(zip(own, values, strict=False))
        labels.append([{"label": label, "names": names} for label, names in found.labels.items()])
        gender_at = {start: gender for start, *_, gender in tokens[at][0].tolist() if gender}
        genders.append({label: gender_at[start] for start, _, label in found.edits if start in gender_at})
        rows.texts[at] = Conversation.of(row[column]) if isinstance(row[column], list) else row[column]
        if isinstance(text, Conversation) and text.markup:
            rows.texts[at] = Conversation.with_turns(row[column], [], text.markup)
    for at, (table, stop) in enumerate(zip(rows.parts, accumulate(map(len, rows.parts)), strict=True)):
        for index, name in enumerate(getattr(table, "column_names", ())):  # Records of Arrow tables are copies.
            if name.removeprefix("input_") in columns:
                values = [row[name] for row in records[stop - len(table) : stop]]
                rows.parts[at] = rows.parts[at].set_column(index, name, [values])
    return labels, genders


def without_names(value: Any, text: str = "", tokens: Tokens = NO_TOKENS) -> tuple[Any, Pseudonymised]:
    """Every string in a value, under the labels of the text. Those that are not in it are appended, to be searched."""
    places, strings = {text[a:b]: (a, b) for a, b, _, _ in [(0, len(text), "", ""), *utterances_of(text)]}, list[str]()
    _mapped(strings.append, value)
    for string in (string for string in strings if string not in places):
        text += f"\n\n{string}"
        places[string] = len(text) - len(string), len(text)
    edits = (found := pseudonymised(text, tokens)).edits
    inside = {string: edits[bisect(edits, (a,)) : bisect(edits, (b,))] for string, (a, b) in places.items()}
    return _mapped(lambda string: edited(text, inside[string], *places[string]), value), found


def _mapped(function: Callable[[str], Any], value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return type(value)(_mapped(function, item) for item in (value.items() if isinstance(value, dict) else value))
    return function(value) if isinstance(value, str) else value
