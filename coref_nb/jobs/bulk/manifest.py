"""What a bulk folder was started with. A run may go on only with the same inputs, model and options."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa

from coref_nb.errors import InputError
from coref_nb.formats.rows.cutting import BATCH_BYTES
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk.inputs import InputFile
from coref_nb.resolver.resolver import Resolver

FORMAT_VERSION = 1
_LEAST_SHARD_BYTES, _MOST_SHARD_BYTES = 1_000_000, 64_000_000
_SHARDS_WANTED = 100


@dataclass(frozen=True)
class Manifest:
    settings: dict[str, Any]
    inputs: dict[str, list[int | None]]  # each file's size and time, in the order of reading
    shard_bytes: int
    batch_bytes: int
    encoded_schema: str

    @property
    def schema(self) -> pa.Schema:
        return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(self.encoded_schema)))

    @staticmethod
    def of(settings: dict[str, Any], files: Sequence[InputFile], shard: int | None, schema: pa.Schema) -> "Manifest":
        share = sum(file.size for file in files) // _SHARDS_WANTED
        shard = shard or min(max(share, _LEAST_SHARD_BYTES), _MOST_SHARD_BYTES)
        encoded_schema = base64.b64encode(schema.serialize()).decode()
        return Manifest(settings, _stamps(files, settings), shard, min(shard, BATCH_BYTES), encoded_schema)

    @staticmethod
    def parse(content: bytes, path: str) -> "Manifest":
        try:
            fields = json.loads(content)
            if (found := fields.pop("format_version")) <= FORMAT_VERSION:
                manifest = Manifest(**fields)
                are_mappings = isinstance(manifest.settings, dict) and isinstance(manifest.inputs, dict)
                if not (are_mappings and min(manifest.shard_bytes, manifest.batch_bytes, len(manifest.schema)) > 0):
                    raise ValueError("inconsistent manifest")
                return manifest
        except (ValueError, KeyError, TypeError, AttributeError, OSError, pa.ArrowException):
            raise InputError("this record of the run is damaged; start again with another --out folder", path) from None
        cause = f"this folder has format version {found}, and this release reads up to {FORMAT_VERSION}"
        raise InputError(f"{cause}; upgrade coref-nb", path)

    def encoded(self) -> bytes:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}).encode() + b"\n"

    def difference(self, settings: dict[str, Any], files: Sequence[InputFile]) -> str | None:
        """How a run with these would differ from the one recorded, in words."""
        then = self.settings | {"shard_size": self.shard_bytes}
        for name, value in settings.items():
            if then.get(name) != value and (name in then or value):  # A setting of a later release was off.
                values = "" if name in ("model", "features") else f" ({then.get(name)}, not {value})"
                return f"it was started with another {name.replace('_', ' ')} setting{values}"
        now = _stamps(files, settings)
        for name in self.inputs | now:
            if self.inputs.get(name) != now.get(name):
                change = "is new" if name not in self.inputs else "has changed" if name in now else "is missing"
                return f"the input {name} {change}"
        return None if list(now) == list(self.inputs) else "the inputs were in another order"


def _stamps(files: Sequence[InputFile], settings: dict[str, Any]) -> dict[str, list[int | None]]:
    shown = (lambda name: hashlib.sha256(ascii(name).encode()).hexdigest()) if settings.get("pseudonymise") else str
    return {shown(file.name): [file.size, file.modified] for file in files}


def build_of(resolver: Resolver) -> dict[str, str | None]:
    """What may differ between machines, or between runs with the same options."""
    features = resolver.model.catalogue.source
    return {
        "release": version("coref-nb"),
        "model": resolver.model.fingerprint,
        "features": hashlib.sha256(features.read_bytes()).hexdigest() if isinstance(features, Path) else None,
    }


def settings_of(resolver: Resolver, added: Added, text_column: str | None, encoding: str | None) -> dict[str, Any]:
    """Everything but the input that results depend on."""
    if resolver.representative is not None:
        raise InputError("bulk cannot tell whether a representative function has changed; use pipe, or leave it out")
    return {
        **build_of(resolver),
        **{name: getattr(resolver, name) for name in ("annotator", "threshold", "singletons", "replace", "markup")},
        "min_confidence": None if resolver.min_confidence is None else str(float(resolver.min_confidence)),
        "keep_quotations": bool(resolver.keep_quotations),
        "resolve": added.resolve,
        "pseudonymise": added.pseudonymise,
        "columns": list(added.columns),
        "chunk_size": added.chunk_size,
        "chunk_overlap": added.chunk_overlap,
        "text_column": text_column,
        "encoding": encoding,
    }
