"""One file of JSON and arrays, with a format version and no pickle: how models and bundled tables are stored.

The layout is an 8-byte magic, a little-endian uint32 version, a uint32 header size, a CRC-32 of all that follows,
the JSON header, then each array's bytes in the header's order, split into byte planes and deflated.
"""

import json
import math
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.output import StrPath, open_output
from coref_nb.errors import InputError

_MAGIC = b"COREFNB\n"
_PREFIX = struct.Struct("<8sIII")
_DTYPES = frozenset({"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"})
_MAX_BYTES = 4 << 30
_MAX_INFLATION = 64  # Real arrays shrink far less; a file that claims more is a decompression bomb.


def write_archive(path: StrPath, kind: str, version: int, meta: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    entries, bodies = [], []
    for name, array in arrays.items():
        planes = np.ascontiguousarray(array).reshape(-1).view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
        body = zlib.compress(planes, 6)
        if len(planes) > len(body) * _MAX_INFLATION:
            body = zlib.compress(planes, 0)
        entries.append({"name": name, "dtype": array.dtype.str, "shape": array.shape, "bytes": len(body)})
        bodies.append(body)
    header = json.dumps({"kind": kind, "meta": meta, "arrays": entries}, sort_keys=True).encode()
    content = b"".join([header, *bodies])
    with open_output(path, compress=False) as file:
        file.write(_PREFIX.pack(_MAGIC, version, len(header), zlib.crc32(content)) + content)


def read_archive(path: StrPath, kind: str, newest_version: int) -> tuple[dict[str, Any], dict[str, Array]]:
    return read_versioned_archive(path, kind, newest_version)[1:]


def read_versioned_archive(
    path: StrPath, kind: str, newest_version: int
) -> tuple[int, dict[str, Any], dict[str, Array]]:
    """The version, the JSON part and the (writable, contiguous) arrays. The caller validates what they mean."""
    try:
        with Path(path).open("rb") as file:
            prefix = file.read(_PREFIX.size)
            if len(prefix) < _PREFIX.size or not prefix.startswith(_MAGIC):
                raise InputError(f"not a coref-nb {kind} file", path)
            content = memoryview(file.read())
    except OSError as error:
        raise InputError(f"cannot read the {kind}: {error.strerror}", path) from None
    _, version, header_size, checksum = _PREFIX.unpack(prefix)
    if version > newest_version:
        cause = f"this {kind} has format version {version}, and this release reads up to {newest_version}"
        raise InputError(f"{cause}; upgrade coref-nb", path)
    damaged = InputError(f"the {kind} file is truncated or corrupted; copy or make it again", path)
    if version < 1 or zlib.crc32(content) != checksum:
        raise damaged
    try:
        header = json.loads(bytes(content[:header_size]))
        if header["kind"] == kind:
            return version, dict(header["meta"]), _read_arrays(header["arrays"], content[header_size:])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError, zlib.error):
        raise damaged from None
    raise InputError(f"not a coref-nb {kind} file", path)


def _read_arrays(entries: list[dict[str, Any]], content: memoryview) -> dict[str, Array]:
    arrays, budget = {}, _MAX_BYTES
    for entry in entries:
        if entry["dtype"] not in _DTYPES or any(type(extent) is not int or extent < 0 for extent in entry["shape"]):
            raise ValueError("unknown array type")
        dtype, body, content = np.dtype(entry["dtype"]), content[: entry["bytes"]], content[entry["bytes"] :]
        size = math.prod(entry["shape"]) * dtype.itemsize
        budget -= size
        if budget < 0 or size > len(body) * _MAX_INFLATION:
            raise ValueError("array too large")
        planes = np.frombuffer(zlib.decompressobj().decompress(body, size + 1), np.uint8)
        interleaved = np.stack(list(planes.reshape(dtype.itemsize, -1)), axis=1)
        arrays[entry["name"]] = interleaved.view(dtype).reshape(entry["shape"])
    return arrays
