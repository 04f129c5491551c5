"""Carrying an edit into CoNLL-U, keeping what only the source has unless it repeats the old words."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coref_nb.corpus.columns import NO_MENTIONS, Source
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.common.writable import POSITION
from coref_nb.formats.conllu.composer import compose_conllu
from coref_nb.formats.conllu.entities import ID_FIELDS, RELATIONS, field_names
from coref_nb.formats.conllu.layout import DEPREL, DEPS, FORM, HEAD, ID, MISC, MODEL_SYNTAX, PLACEHOLDER_TREES
from coref_nb.formats.conllu.rewriter import tidy_layout
from coref_nb.formats.edits.differences import DocumentEdit

# The comments and attributes that spell out a column.
_COLUMN_OF = {
    "newdoc": "name",
    "meta::part": "part",
    "newpar": "starts_paragraph",
    "speaker": "speaker",
    **dict.fromkeys((MODEL_SYNTAX.decode(), PLACEHOLDER_TREES.decode()), "relation"),
    "NER": "named_entities",
    "Speaker": "speaker",
    "SpaceAfter": "space_after",
}
_STRUCTURAL = ("global.Entity", "global.columns", *(key.decode() for key in RELATIONS))
_RESPELLING = re.compile(r"text.+|[lL]?[tT]ranslit|L?Gloss|MSeg|MGloss|CorrectForm")
_KEY = re.compile(r"[#\s]*([^=\s]*)")
_BRACKET = re.compile(r"(?<=\()[^()]+")

Row = list[str]


def _key(item: str) -> str:
    return _KEY.findall(item)[0]


def _sentences(text: bytes) -> Iterator[tuple[list[str], list[Row]]]:
    for block in filter(None, text.decode().rstrip("\n").split("\n\n")):
        lines = block.split("\n")
        rows = [line.split("\t") for line in lines if not line.lstrip().startswith("#")]
        yield [line for line in lines if line.lstrip().startswith("#")], rows


def edited_conllu(source: Source, edit: DocumentEdit) -> bytes:
    composed = compose_conllu(replace(edit.new, mentions=NO_MENTIONS), Changes())[0].text.replace(POSITION, b"")
    new_sentences, editor = enumerate(_sentences(composed)), _Editor(edit, field_names(source))
    lines: list[str] = []
    for comments, rows in _sentences(tidy_layout([source]).table.sources[0].text):
        number, (new_comments, new_rows) = next(new_sentences) if rows else (0, ([], []))
        rows, text = editor.rows(rows, new_rows, edit.new.sentence_tokens[number])
        lines += [*editor.comments(comments, new_comments, text, number + 1), *map("\t".join, rows), ""]
    return "\n".join([*lines, ""]).encode()


class _Editor:
    def __init__(self, edit: DocumentEdit, fields: list[str]) -> None:
        self.edit, self.fields = edit, fields
        self.renewed = {key for key, column in _COLUMN_OF.items() if column in edit.changed}
        self.respelled = edit.differs("word")
        self.reads_otherwise = self.respelled | (edit.old.tokens.space_after != edit.new.tokens.space_after)

    def rows(self, rows: list[Row], new_rows: list[Row], first: int) -> tuple[list[Row], str | None]:
        """The rows of the sentence that starts at token `first`, and its text if that has changed."""
        by_id, kept, text, joined_up_to = {row[ID]: row for row in new_rows}, [], "", 0
        for row in rows:
            is_empty, (start, is_range, end) = "." in row[ID], row[ID].partition("-")
            tokens = slice(0) if is_empty else slice(first + int(start) - 1, first + int(end or start))
            is_shown = not is_empty and int(start) > joined_up_to
            if not is_range:
                row = self._with_columns(row, new := by_id.get(row[ID], row), is_empty)
                row[MISC] = self._misc(row[MISC], new[MISC], bool(self.respelled[tokens].any()), is_shown)
            elif self.reads_otherwise[tokens].any():
                continue  # Nothing tells how the new words are written together.
            else:
                joined_up_to = int(end)
            kept.append(row)
            if is_shown:
                text += row[FORM] + " " * ("SpaceAfter=No" not in row[MISC].split("|"))
        has_changed = self.reads_otherwise[first : first + sum(row[ID].isdigit() for row in rows)].any()
        return kept, text.rstrip(" ") if has_changed else None

    def _with_columns(self, row: Row, new: Row, is_empty: bool) -> Row:
        syntax = row[HEAD:MISC]
        if is_empty or (self.edit.changed & {"head", "relation"} and row[HEAD:DEPS] != new[HEAD:DEPS]):
            syntax = new[HEAD:MISC]
        elif any(self.edit.is_outdated(part) for arc in row[DEPS].split("|") for part in arc.split(":")[2:]):
            syntax = [row[HEAD], row[DEPREL], new[DEPS]]  # An enhanced relation can end in a word.
        return [*new[:HEAD], *syntax, row[MISC]]

    def _misc(self, misc: str, new: str, respelled: bool, has_spacing: bool) -> str:
        renewed = (self.renewed | {"SpaceAfter"}) if has_spacing else (self.renewed - {"SpaceAfter"})
        due, items = [item for item in new.split("|") if _key(item) in renewed], []
        for item in misc.split("|"):
            if (key := _key(item)) == "Entity":
                items.append(_BRACKET.sub(self._bracket, item))
            elif item != "_" and (item in due if key in renewed else self._still_holds(item, respelled)):
                items.append(item)
        return "|".join(items + [item for item in due if item not in items]) or "_"

    def _bracket(self, match: re.Match[str]) -> str:
        named = zip(self.fields, values := match[0].split("-", len(self.fields) - 1), strict=False)
        kept = [v if name in (*ID_FIELDS, "etype", "head") or not self.edit.is_outdated(v) else "" for name, v in named]
        return match[0] if kept == values else "-".join(kept).rstrip("-")

    def _still_holds(self, item: str, respelled: bool) -> bool:
        if (key := _key(item)) in (*_COLUMN_OF, *_STRUCTURAL):
            return True
        return not (self.edit.is_outdated(item.split("=", 1)[-1]) or (respelled and _RESPELLING.fullmatch(key)))

    def comments(self, comments: list[str], new: list[str], text: str | None, number: int) -> list[str]:
        name, part = self.edit.new.names[0], self.edit.new.parts[0]
        kept = [line for line in new if _key(line) in self.renewed]
        for line in comments:
            if (key := _key(line)) == "text":
                kept.append(line if text is None else f"# text = {text}")
            elif key == "sent_id" and not self._still_holds(line.replace(name, ""), False):
                kept.append(f"# sent_id = {'_'.join(name.split())}-{part}-{number}")
            elif key == "sent_id" or (key not in self.renewed and self._still_holds(line, text is not None)):
                kept.append(line)
        return sorted(kept, key=lambda line: _key(line) != "newdoc")
