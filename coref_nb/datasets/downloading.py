"""Fetching public corpora from pinned commits, checked against known hashes."""

import csv
import hashlib
import http.client
import time
import urllib.error
import urllib.parse
import urllib.request
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from coref_nb.base.bundled import DATA_FOLDER
from coref_nb.base.output import StrPath, check_output, open_output
from coref_nb.errors import InputError, without_secrets

BASE_URL = "https://raw.githubusercontent.com"
LICENCES = {
    "ontogum": (
        "OntoGUM (Zhu, Pradhan and Zeldes 2021), on the texts of GUM (Zeldes 2017).\n"
        "Annotations: CC BY 4.0. The texts' licences vary: essays, fiction, letters, podcasts and how-to guides are\n"
        "CC BY-NC-SA, which forbids commercial use. See LICENSE.txt at https://github.com/amir-zeldes/gum."
    ),
    "litbank": (
        "LitBank (Bamman, Lewke and Mansoor 2020), in the splits of fold 0.\n"
        "CC BY 4.0. See https://github.com/dbamman/litbank."
    ),
    "gap": (
        "GAP (Webster, Recasens, Axelrod and Baldridge 2018).\n"
        "Apache 2.0. See https://github.com/google-research-datasets/gap-coreference."
    ),
}
_RETRY_PAUSES = (0.2, 1.0)
_TIMEOUT_SECONDS = 30
_MOST_BYTES = 32 << 20  # far above any of the files


class PublishedFile(NamedTuple):
    corpus: str
    split: str
    repository: str
    commit: str
    path: str
    sha256: str


def published_files(corpus: str, splits: Sequence[str] = ()) -> list[PublishedFile]:
    """The files of the given splits, or of all."""
    lines = (DATA_FOLDER / "downloads.tsv").read_text(encoding="utf-8").splitlines()
    files = [PublishedFile(**row) for row in csv.DictReader(lines, delimiter="\t") if row["corpus"] == corpus]
    known = dict.fromkeys(file.split for file in files)
    if unknown := [split for split in splits if split not in known]:
        raise InputError(f"{corpus} has no split named {unknown[0]!r}; choose {', '.join(known)}")
    return [file for file in files if not splits or file.split in splits]


def download(
    files: Sequence[PublishedFile],
    folder: StrPath,
    base_url: str = BASE_URL,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Write one file per split into `folder`, and return their paths. Nothing is written until all is verified."""
    _check_address(base_url)
    targets = [Path(folder) / (file.split + PurePosixPath(file.path).suffix) for file in files]
    _check_folder(Path(folder), targets)
    pieces: dict[Path, list[bytes]] = defaultdict(list)
    for done, (file, target) in enumerate(zip(files, targets, strict=True)):
        progress(done, len(files))
        text = _verified(file, base_url)
        ending = b"\n\n" if target.suffix == ".conllu" else b"\n"  # so that one file cannot run into the next
        pieces[target].append(text if text.endswith(ending) else text.rstrip(b"\n") + ending)
    for target, contents in pieces.items():
        if target.is_file() and target.read_bytes() != b"".join(contents):
            raise InputError("a different file has this name; move it, or choose another --out folder", target)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for target, contents in pieces.items():
        with open_output(target) as output:
            output.writelines(contents)
    return list(pieces)


def _check_address(base_url: str) -> None:
    try:
        address = urllib.parse.urlsplit(base_url)
        is_sound = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not base_url.isascii() or "@" in address.netloc:
        cure = "give one such as https://HOST/FOLDER, without credentials"
        raise InputError(f"{without_secrets(base_url)!r} is not a base URL; {cure}")


def _check_folder(folder: Path, targets: Sequence[Path]) -> None:
    if folder.is_dir():
        for target in dict.fromkeys(targets):
            check_output(target)
    elif folder.exists():
        raise InputError("this is a file; name a folder to download into", folder)
    else:
        check_output(next(path for path in (folder, *folder.parents) if path.parent.exists()))


def _verified(file: PublishedFile, base_url: str) -> bytes:
    url = "/".join((base_url.rstrip("/"), file.repository, file.commit, urllib.parse.quote(file.path)))
    content = _fetch(url)
    if hashlib.sha256(content).hexdigest() != file.sha256:
        cause = "the content is not the published file's (its SHA-256 differs)"
        raise InputError(f"{cause}; try again, and check any proxy or mirror", url)
    return content


def _fetch(url: str) -> bytes:
    pauses = iter(_RETRY_PAUSES)
    while True:
        try:
            with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                content: bytes = response.read(_MOST_BYTES)
                if response.length and len(content) < _MOST_BYTES:
                    raise ConnectionError("it was cut before the end of the file")
                return content
        except urllib.error.HTTPError as error:
            error.close()
            if error.code < 500 and error.code not in (408, 429):
                raise InputError(f"the server answered {error.code}; check the base URL", url) from None
            failure = f"the server answered {error.code}; try again later"
        except (OSError, ValueError, http.client.HTTPException) as error:
            failure = f"the connection failed ({getattr(error, 'reason', error)}); check the network and try again"
        if (pause := next(pauses, None)) is None:
            raise InputError(failure, url)
        time.sleep(pause)
