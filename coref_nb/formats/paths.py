"""From what users name (files, folders, patterns) to the files meant, on disk or in a store."""

import fnmatch
import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from coref_nb.base.arguments import paths_in
from coref_nb.base.output import StrPath
from coref_nb.errors import InputError, printable, warn

Paths = StrPath | Iterable[StrPath]

# What Hadoop, Spark, Delta Lake, Arrow and `bulk` put beside their data.
_MARKER = re.compile(
    r"_(SUCCESS|FAILED|temporary|(common_|spark_)?metadata|(started|committed)_(vacuum)?\d+|delta_log|change_data"
    r"|lock|run\.json|errors\.jsonl)|.*_\$folder\$"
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
        matches = [path] if os.path.isdir(path) else sorted(matching(path, _names_on_disk))
        if not matches:
            raise InputError("no such file or folder; check the name", path)
        found: dict[str, None] = {}
        skipped: set[str] = set()
        for match in matches:
            found |= dict.fromkeys(_files_under(Path(match), skipped) if os.path.isdir(match) else [match])
        if not (quiet and found):
            warn_of_skipped(skipped.difference(found), path)
        if not found:
            raise InputError("there are no files to read here", path)
        files += found
    return files


def is_data_name(name: str, is_file: bool) -> bool:
    """Whether a file or folder found inside a folder is read."""
    return not (name.startswith(".") or _MARKER.fullmatch(name) or (is_file and _NOTICE.fullmatch(name)))


def warn_of_skipped(skipped: Collection[str], place: str) -> None:
    if skipped:
        names = sorted(skipped, key=lambda path: (os.path.basename(path).startswith((".", "_")), path))
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        warn(f"{place}: skipped {printable(', '.join(names[:_MOST_NAMED]))}{more}; to read one, name it as an input")


def matching(pattern: str, names_in: Callable[[str], Iterable[str]], folder: str = "") -> Iterator[str]:
    """The paths that match a shell pattern, in which `**` stands for any number of folders."""
    part, slash, rest = pattern.replace(os.sep, "/").partition("/")
    if slash and not set(part) & set("*?["):
        yield from matching(rest, names_in, f"{folder}{part}/")
        return
    if part == "**" and rest:
        yield from matching(rest, names_in, folder)
    for name in fnmatch.filter(names_in(folder), part):
        if part.startswith(".") or not name.startswith("."):
            if not rest and (not slash or names_in(f"{folder}{name}/")):
                yield folder + name
            if rest or part == "**":
                yield from matching(pattern if part == "**" else rest, names_in, f"{folder}{name}/")


def _names_on_disk(folder: str) -> list[str]:
    return os.listdir(folder or ".") if os.access(folder or ".", os.R_OK) and os.path.isdir(folder or ".") else []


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
