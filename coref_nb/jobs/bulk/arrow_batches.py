"""From Arrow batch to Arrow batch, and so from Spark frame to Spark frame."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import pyarrow as pa

from coref_nb.base.arguments import items_of, of_type
from coref_nb.base.parallel import in_batches
from coref_nb.corpus.conversation import Conversation
from coref_nb.errors import InputError
from coref_nb.formats.rows.columns import TEXT, making_way
from coref_nb.formats.rows.parsing import ParsedRows
from coref_nb.formats.rows.schema import array_of, check_text_column
from coref_nb.jobs.added import Added
from coref_nb.jobs.resolved import ResolvedRows
from coref_nb.resolver.resolver import BATCH_CHARACTERS, Resolver, load

Arrow = TypeVar("Arrow", pa.RecordBatch, pa.Table)
_SPARK_NAMES = {"int32": "int", "int64": "bigint", "bool": "boolean"}  # where they are not Arrow's


def resolve_batch(
    batch: Arrow,
    resolver: Resolver | None = None,
    *,
    text_column: str = TEXT,
    resolve: bool = False,
    columns: Iterable[str] = (),
    chunk_size: int | None = None,
    chunk_overlap: int = 0,
) -> Arrow:
    """The batch with `clusters` added, and the other columns that are asked for. A null text gives nulls."""
    if not isinstance(batch, pa.RecordBatch | pa.Table):
        raise InputError(f"expected an Arrow table or batch, not {type(batch).__name__}; make one with pyarrow.table")
    check_text_column(batch.schema, text_column)
    resolver = load() if resolver is None else of_type(resolver, Resolver, "load")
    added = Added.of(resolver, resolve, columns, chunk_size, chunk_overlap)
    texts = [Conversation.of(text) if isinstance(text, list) else text for text in batch[text_column].to_pylist()]
    arrays: dict[pa.Field, list[pa.Array]] = {field: [] for field in added.fields()}
    for chunk in in_batches(texts, lambda text: len(text or ""), BATCH_CHARACTERS):
        found = ResolvedRows.of(ParsedRows([text for text in chunk if text is not None]), resolver, added).columns()
        for field in arrays:
            values = iter(found[field.name])
            arrays[field].append(array_of([None if text is None else next(values) for text in chunk], field.type))
    kept = list(making_way(dict.fromkeys(batch.schema.names), added.names))
    batch = batch.rename_columns(kept).replace_schema_metadata(batch.schema.metadata)
    for field, parts in arrays.items():
        batch = batch.append_column(field, pa.chunked_array(parts, field.type).combine_chunks())
    return batch


def resolve_batches(
    batches: Iterable[Arrow],
    resolver: Resolver | None = None,
    *,
    text_column: str = TEXT,
    resolve: bool = False,
    columns: Iterable[str] = (),
    chunk_size: int | None = None,
    chunk_overlap: int = 0,
) -> Iterator[Arrow]:
    """`resolve_batch` over an iterator, which is what `mapInArrow` passes."""
    columns, chunks = _reusable(columns), dict[str, Any](chunk_size=chunk_size, chunk_overlap=chunk_overlap)
    for batch in items_of(batches, "batches"):
        yield resolve_batch(batch, resolver, text_column=text_column, resolve=resolve, columns=columns, **chunks)


def resolve_spark(frame: Any, resolver: Resolver | None = None, **options: Any) -> Any:
    """A Spark DataFrame with the columns that `resolve_batch` adds, whose options it takes. Like Spark, it is lazy."""
    from pyspark.sql.functions import lit
    from pyspark.sql.types import StructField, StructType

    options["columns"] = _reusable(options.get("columns", ()))
    untyped = pa.schema([(name, pa.null()) for name in frame.columns]).empty_table()
    schema = resolve_batch(untyped, resolver, **options).schema
    kept = zip(schema.names, frame.schema, strict=False)
    fields = [StructField(name, own.dataType, own.nullable, own.metadata) for name, own in kept]
    for field in list(schema)[len(fields) :]:
        fields.append(frame.select(lit(None).cast(_spark_type(field.type)).alias(field.name)).schema[0])
    return frame.mapInArrow(functools.partial(resolve_batches, resolver=resolver, **options), StructType(fields))


def _reusable(columns: Iterable[str]) -> Iterable[str]:
    return tuple(columns) if isinstance(columns, Iterator) else columns


def _spark_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"array<{_spark_type(kind.value_type)}>"
    if pa.types.is_struct(kind):
        return f"struct<{', '.join(f'`{field.name}`: {_spark_type(field.type)}' for field in kind)}>"
    return _SPARK_NAMES.get(str(kind), str(kind))
