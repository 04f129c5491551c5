"""`bulk` from and to an S3 server, which the test starts on loopback."""

import re
import subprocess
import sys
import threading

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from bulk_support import files_in, records, write_json_lines
from command_line import run
from coref_nb import InputError, run_bulk
from coref_nb.jobs.bulk.folder import Folder

pytest.importorskip("moto")


@pytest.fixture(scope="module")
def uri():
    command = [sys.executable, "-u", "-m", "moto.server", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(found[1] for line in server.stdout if (found := re.search(r"//(127\.0\.0\.1:\d+)", line)))
            threading.Thread(target=server.stdout.read, daemon=True).start()
            options = f"endpoint_override={address}&scheme=http&region=us-east-1&allow_bucket_creation=true"
            yield lambda path: f"s3://dummy:hush@bucket/{path}?{options}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def store(uri, tmp_path_factory):
    store, _ = fs.FileSystem.from_uri(uri("in"))
    store.create_dir("bucket")
    source = write_json_lines(tmp_path_factory.mktemp("s3") / "a.jsonl", [{"id": "bad"}, *records(24)])
    fs.copy_files(str(source), "bucket/in/a.jsonl", destination_filesystem=store)
    return store


@pytest.fixture(scope="module")
def expected(uri, store, tmp_path_factory):
    run_bulk(uri("in"), folder := tmp_path_factory.mktemp("out"), shard_bytes=4000)
    return {name: content for name, content in files_in(folder).items() if name != "_lock"}


def objects_in(store, folder):
    listed = store.get_file_info(fs.FileSelector(f"bucket/{folder}"))
    return {info.base_name: store.open_input_file(info.path).read() for info in listed}


def test_a_run_stops_and_resumes_in_the_store(uri, store, expected):
    def stop(now):
        if now.documents > 15:
            raise TimeoutError("timed out")

    with pytest.raises(OSError, match="same command resumes.*'s3://bucket/out'"):
        run_bulk(uri("in"), uri("out"), shard_bytes=4000, progress=stop)
    assert objects_in(store, "out").items() < expected.items()
    store.open_output_stream("bucket/out/.part-000009.parquet.0.unfinished").close()  # as `kill -9` leaves it
    done = run("bulk", uri("in"), "--out", uri("out"), status=3)
    assert "from an earlier run" in done.stdout and "s3://bucket/out/_errors.jsonl" in done.stderr
    assert objects_in(store, "out") == expected
    assert pq.read_table("bucket/out", filesystem=store)["id"].to_pylist() == [row["id"] for row in records(24)]
    assert "hush" not in done.stdout + done.stderr + str(expected)


def test_a_shard_that_cannot_be_reached_is_not_taken_for_damaged(uri, store, monkeypatch):
    for reused in (False, True):  # The output lies among the inputs.
        summary = run_bulk(uri("in"), uri("in/out"))
        assert (summary.documents, summary.reused_shards) == (24, reused)
    content = Folder.content

    def unreliable(self, name):
        if name.startswith("part"):
            raise TimeoutError("timed out")
        return content(self, name)

    monkeypatch.setattr(Folder, "content", unreliable)
    monkeypatch.setattr(pq, "read_metadata", lambda _: unreliable(None, "part"))
    with pytest.raises(OSError, match="timed out"):
        run_bulk(uri("in"), uri("in/out"))
    assert "_SUCCESS" in objects_in(store, "in/out")
    store.delete_dir("bucket/in/out")


@pytest.mark.parametrize("output, message", [("in", "not from a bulk run"), ("in/a.jsonl", "this is a file")])
def test_other_objects_are_left_alone(uri, store, tmp_path, output, message):
    with pytest.raises(InputError, match=f"^s3://bucket/{output}: .*{message}"):
        run_bulk(write_json_lines(tmp_path / "a.jsonl", records(1)), uri(output))


@pytest.mark.parametrize(
    "secret", ["hush/mum", "/hushmum", "12/hushmum", "hush?mum", "hush#mum", "a@hush/mum", "hush mum"]
)
def test_a_secret_that_is_not_encoded_is_not_shown(uri, store, tmp_path, secret):
    bad = uri("in").replace("hush", secret).replace("creation=true", "creation=false")
    for source, output in [(bad, tmp_path / "out"), (write_json_lines(tmp_path / "a.jsonl", records(1)), bad)]:
        with pytest.raises(InputError, match="^s3://bucket/in: ") as refusal:
            run_bulk(source, output)
        assert not re.search("hush|mum|dummy", repr(refusal.value))


@pytest.mark.parametrize("before", [["predict"], ["predict", "--text", "Hi", "--out"], ["train", "--config"]])
def test_commands_that_take_no_uri_do_not_show_its_secret(uri, before):
    error = run(*before, uri("in").replace("hush", "hush/mum"), status=2).stderr
    assert "bucket/in" in error and not re.search("hush|mum", error)


def test_an_encoded_secret_and_a_path_with_an_at_sign_are_accepted(uri, store, tmp_path):
    store.copy_file("bucket/in/a.jsonl", "bucket/ann@home/a.jsonl")
    assert run_bulk(uri("ann@home").replace("hush", "hush%2Fmum"), tmp_path).documents == 24


def test_dask_workers_read_and_write_the_store(uri, store, expected):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        run_bulk(uri("in"), uri("dask"), shard_bytes=4000, scheduler=cluster.scheduler_address, worker_io=True)
    assert objects_in(store, "dask") == expected
