"""Every request here goes to a server on loopback that the test starts."""

import gzip
import hashlib
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from command_line import run
from coref_nb import InputError, read
from coref_nb.datasets import downloading
from coref_nb.datasets.downloading import PublishedFile, download, published_files


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        content = self.server.files.get(self.path)
        if isinstance(fault, int) or content is None:
            return self.send_error(fault or 404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloading, "_RETRY_PAUSES", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        mirror.files, mirror.faults, mirror.requests = {}, [], []
        mirror.url = f"http://127.0.0.1:{mirror.server_port}"
        thread = threading.Thread(target=mirror.serve_forever, args=(0.01,))
        thread.start()
        yield mirror
        mirror.shutdown()
        thread.join()


def address(file):
    return f"/{file.repository}/{file.commit}/{file.path}"


@pytest.fixture
def files(server):
    listed = []
    for split, name in (("train", "a"), ("train", "b"), ("dev", "c")):
        content = f"# newdoc id = {name}\n1\tHi\t_\t_\t_\t_\t0\troot\t_\t_".encode()
        listed.append(PublishedFile("toy", split, "o/r", "c0", f"{name}.conllu", hashlib.sha256(content).hexdigest()))
        server.files[address(listed[-1])] = content
    return listed


def test_files_are_joined_into_splits(server, files, tmp_path):
    paths = download(files, tmp_path / "new" / "toy", server.url + "/")
    assert {path.name: read(path).names for path in paths} == {"train.conllu": ("a", "b"), "dev.conllu": ("c",)}


@pytest.mark.parametrize("fault", ["cut", 503, 429])
def test_a_passing_fault_is_retried(server, files, tmp_path, fault):
    server.faults = [None, fault, fault]
    assert read(download(files, tmp_path, server.url)).names == ("a", "b", "c")


@pytest.mark.parametrize(("faults", "message"), [(["cut"] * 3, "cut before the end"), ([404], "answered 404")])
def test_a_lasting_fault_leaves_the_folder_as_it_was(server, files, tmp_path, faults, message):
    (tmp_path / "train.conllu").write_text("earlier")
    server.faults = [None, None, *faults]
    with pytest.raises(InputError, match=f"c.conllu: .*{message}"):
        download(files, tmp_path, server.url)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"train.conllu": "earlier"}
    assert len(server.requests) == 2 + len(faults)


def test_a_different_file_of_the_same_name_is_not_replaced(server, files, tmp_path):
    assert download(files, tmp_path, server.url) == download(files, tmp_path, server.url)
    (tmp_path / "train.conllu").unlink()
    (tmp_path / "dev.conllu").write_text("my own")
    with pytest.raises(InputError, match="dev.conllu: a different file has this name"):
        download(files, tmp_path, server.url)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"dev.conllu": "my own"}


def test_other_content_is_refused(server, files, tmp_path):
    server.files[address(files[1])] += b"\n"
    with pytest.raises(InputError, match="SHA-256"):
        download(files, tmp_path / "toy", server.url)
    assert not any(tmp_path.iterdir())


def test_bad_arguments_are_refused_before_any_request(server, files, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="name a folder"):
        download(files, tmp_path / "file", server.url)
    with pytest.raises(InputError, match="not a base URL"):
        download(files, tmp_path, tmp_path.as_uri())
    with pytest.raises(InputError, match=f"^'{server.url}' is not a base URL"):
        download(files, tmp_path, server.url.replace("//", "//me:hush@"))
    refusal = run("download", "gap", "--split", "train", "--base-url", server.url, status=2, cwd=tmp_path)
    assert "choose development, validation, test" in refusal.stderr
    assert server.requests == []


def test_the_list_holds_the_standard_splits():
    sizes = {corpus: Counter(file.split for file in published_files(corpus)) for corpus in downloading.LICENCES}
    assert sizes == {
        "ontogum": {"train": 177, "dev": 30, "test": 30},
        "litbank": {"train": 80, "dev": 10, "test": 10},
        "gap": {"development": 1, "validation": 1, "test": 1},
    }


def test_the_command_shows_the_licence_and_explains_a_404(server, tmp_path):
    done = run("download", "litbank", "--base-url", server.url, status=2, cwd=tmp_path)
    assert "CC BY 4.0" in done.stderr and "answered 404" in done.stderr
    assert server.requests == [address(published_files("litbank")[0])]
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("corpus", "name", "marker"),
    [
        ("gap", "validation.tsv", b"ID\tText\t"),
        ("ontogum", "dev.conllu", b"# newdoc"),
        ("litbank", "dev.conll", b"#begin"),
    ],
)
def test_the_command_accepts_the_published_files(server, shared_data, tmp_path, corpus, name, marker):
    split, content = name.partition(".")[0], gzip.decompress((shared_data / corpus / f"{name}.gz").read_bytes())
    # The copies at hand are joined, which may have changed how each file ends.
    endings = [b"\n" * count for count in range(4)]
    candidates = [marker + text.rstrip(b"\n") + ending for text in content.split(marker)[1:] for ending in endings]
    by_hash = {hashlib.sha256(text).hexdigest(): text for text in candidates}
    server.files = {address(file): by_hash[file.sha256] for file in published_files(corpus) if file.split == split}
    done = run("download", corpus, "--split", split, "--out", tmp_path, "--base-url", server.url)
    assert done.stdout == f"{tmp_path / name}\n"
    assert (tmp_path / name).read_bytes().split() == content.split()
