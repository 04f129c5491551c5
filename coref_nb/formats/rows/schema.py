"""One Arrow schema for rows that need not agree, since a Parquet data set has only one.

The schema comes from a sample. Whatever a later row holds that does not fit is kept as JSON in `other_fields`.
"""

import itertools
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from coref_kernels.jit import Array
from coref_nb.corpus.strings import storable
from coref_nb.errors import InputError
from coref_nb.formats.rows.columns import (
    OTHER_FIELDS,
    Record,
    column_names,
    holds_turns,
    jsonable,
    making_way,
    no_such_column,
)

_MISFIT = (pa.ArrowException, OverflowError, TypeError, ValueError, RecursionError)
_MOST_SPARSE_FIELDS = 64


def check_text_column(schema: pa.Schema, column: str) -> None:
    if len(set(schema.names)) < len(schema.names):
        raise InputError("two columns have the same name; rename one")
    if column not in schema.names:
        raise InputError(no_such_column(column, schema.names))
    kind = schema.field(column).type
    values = kind.value_type if pa.types.is_dictionary(kind) else kind
    if not holds_turns(kind) and values not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise InputError(f"the column {column!r} holds {kind}, not strings or turns; name the text by --text-column")


def inferred_schema(part: pa.Table | list[Record]) -> pa.Schema:
    if not isinstance(part, list):
        return part.schema.remove_metadata()
    columns = {name: [record.get(name) for record in part] for name in column_names(part) if name == storable(name)}
    return pa.schema({name: _type_of(values) for name, values in columns.items() if not _is_lookup_table(values)})


def _is_lookup_table(values: list[Any]) -> bool:
    """Whether the keys of these objects, at any depth, are data: a struct would need a mostly empty field for each."""
    pending = [values]
    while pending:
        values = pending.pop()
        objects = [value for value in values if isinstance(value, dict)]
        fields = defaultdict(list)
        for name, value in itertools.chain.from_iterable(map(dict.items, objects)):
            fields[name].append(value)
        if len(fields) > _MOST_SPARSE_FIELDS and len(fields) * len(objects) > 4 * sum(map(len, objects)):
            return True
        items = list(itertools.chain.from_iterable(value for value in values if isinstance(value, list)))
        pending += filter(None, [items, *fields.values()])
    return False


def _type_of(values: list[Any]) -> pa.DataType:
    """A type for all the values, else for the first."""
    for sample in (values, [value for value in values if value is not None][:1]):
        try:
            kind = pa.array(sample).type
        except _MISFIT:
            continue
        if "struct<>" not in str(kind) and str(kind).count("<") < 30:  # Parquet holds neither.
            return kind
    return pa.string()


def joined_schema(schemas: Iterable[pa.Schema], added: Sequence[pa.Field], open_ended: bool) -> pa.Schema:
    """The columns of all the schemas, under their kept names, and then `added`."""
    types: dict[str, pa.DataType] = {}
    for schema in schemas:
        for name, field in making_way({field.name: field for field in schema}, [new.name for new in added]).items():
            kind = _roomy(field.type)
            if (known := types.setdefault(name, kind)) != kind:
                open_ended = True
                types[name] = _wider(known, kind)
    last = [pa.field(OTHER_FIELDS, pa.string())] * open_ended
    kept = making_way(types, [field.name for field in last]).items()
    return pa.schema([*((name, pa.string() if kind == pa.null() else kind) for name, kind in kept), *added, *last])


def _roomy(kind: pa.DataType) -> pa.DataType:
    """The type with wide indices in its categoricals: pandas picks int8, which the next file's values overflow."""
    if pa.types.is_dictionary(kind) and kind.index_type.bit_width < 32:
        return pa.dictionary(pa.int32(), kind.value_type, kind.ordered)
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_roomy(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        listed = pa.list_ if pa.types.is_list(kind) else pa.large_list
        return listed(kind.value_field.with_type(_roomy(kind.value_type)))
    return kind


def _wider(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first.num_fields > _MOST_SPARSE_FIELDS:  # Keys that differ from file to file would widen it without end.
        return first
    try:
        both = [pa.schema({"value": kind}) for kind in (first, second)]
        return pa.unify_schemas(both, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return first


def table_of(parts: Sequence[pa.Table | list[Record]], added: dict[str, list[Any]], schema: pa.Schema) -> pa.Table:
    """The rows' own fields and the `added` columns, in `schema`."""
    own = pa.schema([field for field in schema if field.name not in added])
    ours = {*added, *{OTHER_FIELDS} & {schema.names[-1]}}  # An input's own `other_fields` precedes what is added.
    tables = [_conformed(part, own, ours) for part in parts]
    table = pa.concat_tables(tables) if tables else own.empty_table()
    arrays = [array_of(added[f.name], f.type) if f.name in added else table[f.name] for f in schema]
    return pa.Table.from_arrays(arrays, schema=schema)


def _conformed(part: pa.Table | list[Record], schema: pa.Schema, ours: Collection[str]) -> pa.Table:
    if isinstance(part, pa.Table) and part.schema == schema and set(ours).isdisjoint(part.column_names):
        return part
    kinds, columns = dict(zip(schema.names, schema.types, strict=True)), {}
    if isinstance(part, list):
        records = [making_way(record, ours) for record in part]
    else:  # Only the columns that differ from the schema's go through Python.
        given = making_way(dict(zip(part.column_names, part.columns, strict=True)), ours)
        columns = {name: given.pop(name) for name in list(given) if kinds.get(name) == _roomy(given[name].type)}
        records = pa.table(given).to_pylist() or [{}] * len(part)
    others = [{name: value for name, value in r.items() if name not in kinds and value is not None} for r in records]
    for name in filter(set().union(*records).__contains__, kinds):
        columns[name], misfits = _fitted([record.get(name) for record in records], kinds[name])
        for row in misfits:
            others[row][name] = records[row][name]
    if any(others):
        columns[OTHER_FIELDS] = pa.array([json.dumps(row, default=jsonable) if row else None for row in others])
    arrays = [columns[name] if name in columns else pa.nulls(len(part), kind) for name, kind in kinds.items()]
    return pa.Table.from_arrays(arrays, schema=schema)


def _fitted(values: list[Any], kind: pa.DataType) -> tuple[pa.Array, list[int]]:
    """The values as an array, with nulls for those that it cannot hold exactly, and where those are."""
    if (array := _exactly(values, kind)) is not None:
        return array, []
    misfits = [row for row, value in enumerate(values) if _exactly([value], kind) is None]
    nulled = set(misfits)
    return array_of([None if row in nulled else value for row, value in enumerate(values)], kind), misfits


def _exactly(values: list[Any], kind: pa.DataType) -> pa.Array | None:
    try:
        array = array_of(values, kind)
        if pa.types.is_string(kind):
            return array
        kept = array.to_pylist()  # Arrow drops unknown keys, and rounds numbers, without a word.
        return array if kept == values or _plain(kept) == _plain(values) else None
    except _MISFIT:
        return None


def _plain(value: Any) -> Any:
    """Without the differences that lose nothing: keys whose value is null, and one NaN from another."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return list(map(_plain, value))
    return "NaN" if value != value else value


def array_of(values: list[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:  # Half of a surrogate pair, at any depth.
        return pa.array(json.loads(storable(json.dumps(values, ensure_ascii=False))), kind)


def nested_array(pairs: Array, *offsets: Array) -> pa.Array:
    """Rows of two numbers as lists, inside further lists. Going through Python's would take much longer."""
    array = pa.array(pairs.ravel(), pa.int32())
    for level in (np.arange(0, pairs.size + 1, 2, dtype=np.int32), *offsets):
        array = pa.ListArray.from_arrays(level, array)
    return array
