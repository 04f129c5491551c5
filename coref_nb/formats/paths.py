"""From what users name (files, folders, patterns) to the files meant, on disk or in a store."""

import glob
import os
import re
from collections import deque
from collections.abc import Collection, Iterable
from pathlib import Path

from coref_nb.base.arguments import paths_in
from coref_nb.base.output import StrPath
from coref_nb.errors import InputError, printable, warn

Paths = StrPath | Iterable[StrPath]

MANIFEST, ERRORS, SUCCESS, LOCK = _BULK_FILES = "_run.json", "_errors.jsonl", "_SUCCESS", "_lock"
# What Hadoop, Spark, Delta Lake and Arrow put beside their data.
_MARKER = re.compile(
    r"_(FAILED|temporary|(common_|spark_)?metadata|(started|committed)_(vacuum)?\d+|delta_log|change_data)"
    r"|.*_\$folder\$"
)
_NOTICE = re.compile(r"(readme|licen[cs]e)(\.(txt|md|markdown|rst))?", re.IGNORECASE)
_MOST_NAMED = 20


def expand(paths: Paths, *, quiet: bool = False) -> list[str]:
    """The files meant: `-`, a file, or those under a folder or matching a pattern, in order of name.

    Unless `quiet`, a warning names what is skipped in a folder.
    """
    files: list[str] = []
    for path in paths_in(paths):
        if path == "-" or (os.path.exists(path) and not os.path.isdir(path)):
            files.append(path)
            continue
        matches = [path] if os.path.isdir(path) else sorted(glob.glob(path, recursive=True))
        if not matches:
            raise InputError("no such file or folder; check the name", path)
        found: dict[Path, str] = {}  # A pattern may match both a folder and its files.
        skipped: set[str] = set()
        for match in matches:
            for file in _files_under(Path(match), skipped) if os.path.isdir(match) else [match]:
                found.setdefault(Path(file), file)
        if not (quiet and found):
            warn_of_skipped(skipped.difference(map(str, found)), path)
        if not found:
            raise InputError("there are no files to read here", path)
        files += found.values()
    return files


def is_data_name(name: str, is_file: bool) -> bool:
    """Whether a file or folder found inside a folder is read."""
    is_marker = name in _BULK_FILES or _MARKER.fullmatch(name)
    return not (name.startswith(".") or is_marker or (is_file and _NOTICE.fullmatch(name)))


def warn_of_skipped(skipped: Collection[str], place: str) -> None:
    """Nothing is said of the files that `bulk` keeps beside its shards."""
    runs = [path.removesuffix(MANIFEST) for path in skipped if os.path.basename(path) == MANIFEST]
    if unexpected := set(skipped) - {folder + name for folder in runs for name in _BULK_FILES}:
        names = sorted(unexpected, key=lambda path: (os.path.basename(path).startswith((".", "_")), path))
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        warn(f"{place}: skipped {printable(', '.join(names[:_MOST_NAMED]))}{more}; to read one, name it as an input")


def _files_under(top: Path, skipped: set[str]) -> list[str]:
    """Linked folders are visited last, so that a folder is read once, and under its own name if it has one here."""
    files, folders, seen = [], deque([top]), set(top.resolve().parents)
    while folders:
        if (real := (folder := folders.popleft()).resolve()) in seen:
            skipped.add(str(folder))
            continue
        seen.add(real)
        for entry in sorted(folder.iterdir()):
            if not is_data_name(entry.name, is_file := entry.is_file()) or not (is_file or entry.is_dir()):
                skipped.add(str(entry))
            elif is_file:
                files.append(entry)
            elif entry.is_symlink():
                folders.append(entry)
            else:
                folders.appendleft(entry)
    return list(map(str, sorted(files)))
