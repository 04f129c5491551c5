"""The columns that are added to each row."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from coref_nb.errors import InputError
from coref_nb.formats.rows.columns import CLUSTERS, RESOLVED_TEXT
from coref_nb.resolver.chunk_cuts import Chunking
from coref_nb.resolver.resolver import Resolver, rewriting_of

if TYPE_CHECKING:
    import pyarrow as pa

CHUNKS = "chunks"
FURTHER_COLUMNS = ("entities", "mentions", "edits", "quotations", "sentences", "turns", "labels")
RESULT_COLUMNS = (RESOLVED_TEXT, *FURTHER_COLUMNS, CHUNKS)
_REWRITTEN = {RESOLVED_TEXT, "edits", "turns", CHUNKS}


@dataclass(frozen=True)
class Added:
    """What is wanted beside the clusters."""

    resolve: bool = False
    columns: tuple[str, ...] = ()
    chunk_size: int | None = None
    chunk_overlap: int = 0
    pseudonymise: bool = False

    @staticmethod
    def of(
        resolver: Resolver, resolve: bool, columns: Any, chunk_size: int | None, overlap: int = 0, hide: bool = False
    ) -> "Added":
        """From a user's arguments, in which a string may list several columns with commas."""
        given = columns if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
        names = [name.strip() for names in given for name in str(names).split(",") if name.strip()]
        if unknown := [name for name in names if name not in FURTHER_COLUMNS]:
            cures = {CHUNKS: "give --chunk-size", RESOLVED_TEXT: "give --resolve"}
            cure = cures.get(unknown[0], f"choose from {', '.join(FURTHER_COLUMNS)}")
            raise InputError(f"{unknown[0]!r} is not among the columns to add; {cure}")
        if chunk_size is None and overlap:
            raise InputError("--chunk-overlap only affects chunks; add --chunk-size")
        size = None if chunk_size is None else int(Chunking(chunk_size, overlap).size)
        if "labels" in names and not hide:
            raise InputError("labels are the key to pseudonyms; add --pseudonymise")
        added = Added(bool(resolve), tuple(n for n in FURTHER_COLUMNS if n in names), size, int(overlap), bool(hide))
        if added.rewrites or hide:
            rewriting_of(resolver).check_language()
        return added

    @property
    def further(self) -> list[str]:
        """The columns that only rows have room for."""
        return [*self.columns, *[CHUNKS] * (self.chunk_size is not None)]

    @property
    def names(self) -> list[str]:
        return [CLUSTERS, *[RESOLVED_TEXT] * self.resolve, *self.further]

    @property
    def rewrites(self) -> bool:
        return not _REWRITTEN.isdisjoint(self.names)

    def refuse(self, output: str, cure: str, holds_text: bool = False, text_cure: str | None = None) -> None:
        """For an output that has no columns."""
        if self.pseudonymise and output in ("a corpus", "tsv output"):  # GAP's answers need the original offsets.
            raise InputError(f"{output} has no place for pseudonyms; {cure}, or leave out --pseudonymise")
        if self.further:
            cause = f"{output} has no place for {self.further[0]}"
            raise InputError(f"{cause}; {cure}, or leave out --columns and --chunk-size")
        if self.resolve and not holds_text:
            raise InputError(f"{output} has no place for resolved text; {text_cure or cure}, or leave out --resolve")

    def fields(self) -> list["pa.Field"]:
        import pyarrow as pa  # Importing Arrow would slow the other formats.

        def records(**fields: pa.DataType) -> pa.DataType:
            return pa.list_(pa.struct(fields))

        text, texts, number, share = pa.string(), pa.list_(pa.string()), pa.int32(), pa.float32()
        span = {"start": number, "end": number}
        types = {
            CLUSTERS: pa.list_(pa.list_(pa.list_(number))),
            RESOLVED_TEXT: text,
            "entities": records(
                name=text, key=text, type=text, other_names=texts, pronouns=texts, mention_count=number
            ),
            "mentions": records(
                text=text, **span, sentence=number, cluster=number, kind=text, antecedent=number, confidence=share
            ),
            "edits": records(**span, text=text, cluster=number, confidence=share),
            "quotations": records(text=text, **span, speaker=text, cluster=number),
            "sentences": records(**span),
            "turns": records(speaker=text, **span, resolved_text=text),
            "labels": records(label=text, names=texts),
            CHUNKS: records(text=text, **span, entities=texts, clusters=pa.list_(number), headings=texts),
        }
        return [pa.field(name, types[name]) for name in self.names]
