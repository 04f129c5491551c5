"""`bulk --scheduler`, with a real scheduler and two worker processes on loopback."""

import os
import signal
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from bulk_support import files_in, records, start_bulk, write_json_lines
from coref_nb import InputError, run_bulk
from coref_nb.errors import InputWarning
from coref_nb.jobs.bulk import cluster as cluster_module
from coref_nb.jobs.bulk.folder import Folder
from coref_nb.jobs.bulk.inputs import InputFile

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

LOOPBACK = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
OPTIONS = {"resolve": True, "shard_bytes": 8000}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        # On a busy machine, the cluster would give up on a killed worker before it has started again.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "10m"}),
        distributed.LocalCluster(n_workers=2, **LOOPBACK, local_directory=tmp_path_factory.mktemp("dask")) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """Inputs of very different sizes, and the files of a run over them without Dask."""
    root = tmp_path_factory.mktemp("bulk")
    (root / "in").mkdir()
    write_json_lines(root / "in" / "a.jsonl", [*records(200), {"id": "bad"}])
    (root / "in" / "b.jsonl").touch()
    for number in range(12):
        (root / "in" / f"c{number}.txt").write_text(records(12)[number]["text"])
    pq.write_table(pa.Table.from_pylist(records(60)), root / "in" / "d.parquet", row_group_size=25)
    run_bulk(root / "in", root / "out", **OPTIONS)
    return root / "in", files_in(root / "out")


def start_on(client, source, folder, *options):
    client.wait_for_workers(2, timeout=300)
    return start_bulk(
        source, folder, "--resolve", "--shard-size", 0.008, "--scheduler", client.scheduler.address, *options
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_workers_read_and_write_the_same_shards_and_fill_only_gaps(client, local, tmp_path, monkeypatch):
    source, expected = local
    writing = Folder.writing
    monkeypatch.setattr(InputFile, "open", None)  # This process reads no input and writes no shard.
    monkeypatch.setattr(Folder, "writing", lambda folder, name: writing(folder, name) if name[0] == "_" else None)
    monkeypatch.chdir(tmp_path)  # The workers stay in their own folder.
    seen, options = [], OPTIONS | {"scheduler": client.scheduler.address, "worker_io": True}
    summary = run_bulk(source, "out", **options, progress=seen.append)
    assert files_in("out") == expected and seen[-1].documents == summary.documents == 272
    for name in ("part-000003.parquet", "part-000004.parquet", f"part-{summary.shards - 2:06}.parquet"):
        Path("out", name).unlink()
    assert run_bulk(source, "out", **options).reused_shards == summary.shards - 3
    assert files_in("out") == expected


def test_a_killed_run_leaves_nothing_on_the_cluster(client, local, tmp_path):
    source, expected = local
    plugins = client.run(lambda dask_worker: set(dask_worker.plugins))
    process = start_on(client, source, tmp_path, "--worker-io")
    process.kill()
    process.communicate()
    wait_until(lambda: not any(client.run(lambda dask_worker: len(dask_worker.state.tasks)).values()))
    assert client.run(lambda dask_worker: set(dask_worker.plugins)) == plugins
    assert files_in(tmp_path).items() < expected.items()
    run_bulk(source, tmp_path, **OPTIONS)
    assert files_in(tmp_path) == expected


@pytest.mark.parametrize("options", [(), ("--worker-io",)])
def test_a_worker_killed_mid_run_changes_nothing(client, local, tmp_path, options):
    source, expected = local
    client.wait_for_workers(2, timeout=300)
    victim = next(iter(client.run(os.getpid).values()))
    process = start_on(client, source, tmp_path, *options)
    os.kill(victim, signal.SIGKILL)
    assert not (tmp_path / "_SUCCESS").exists()
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 3 and "Traceback" not in errors, errors
    assert files_in(tmp_path) == expected


def test_a_worker_with_another_features_file_is_refused(client, tmp_path):
    features = tmp_path / "own.py"
    features.write_text("import coref_nb\n\n@coref_nb.mention_feature\ndef begins(m):\n    return m.start\n")
    resolver = coref_nb.load(coref_nb.model.file.BUNDLED_PATH, features=features)
    with cluster_module.cluster_at(client.scheduler.address, resolver) as cluster:
        assert list(cluster.map(abs, [-1, -2])) == [1, 2]
        features.write_text(features.read_text().replace("m.start", "m.end"))
        with pytest.raises(InputError, match="the worker tcp://127.0.0.1:.* has another --features file"):
            list(cluster.map(abs, [-1]))
        features.unlink()
        with pytest.raises(InputError, match="cannot load the model"):
            list(cluster.map(abs, [-1]))


def test_a_tasks_own_timeout_is_raised(client):
    def time_out(_):
        raise TimeoutError("the store is slow")

    with cluster_module.cluster_at(client.scheduler.address, coref_nb.load()) as cluster:
        with pytest.raises(TimeoutError, match="the store is slow"):
            list(cluster.map(time_out, [1]))


def test_losing_every_worker_is_said_and_ends_the_run(local, tmp_path, monkeypatch):
    source, expected = local
    monkeypatch.setattr(cluster_module, "WAIT_FOR_WORKERS", 0.5)
    monkeypatch.setattr(distributed.Future, "done", lambda _: True)  # as when a worker goes with a finished result
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOOPBACK) as cluster:

        def lose_workers(now):
            if now.documents > 30 and cluster.workers:
                cluster.scale(0)

        with pytest.warns(InputWarning, match="waiting"), pytest.raises(InputError, match="no workers.*resumes"):
            run_bulk(source, tmp_path, **OPTIONS, scheduler=cluster.scheduler_address, progress=lose_workers)
    assert files_in(tmp_path).items() < expected.items()
