"""Against a real scheduler and two worker processes on loopback."""

import os
import signal
import time
from pathlib import Path

import pytest

from rerank import RerankError, read_collection
from rerank.formats import write_records
from rerank.integrations.dask import on_cluster

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


@pytest.fixture
def collection(tmp_path, sample):
    documents = list(read_collection(sample / "corpus.jsonl"))
    records = [
        {"id": f"{each.id}-{copy}", "contents": each.text[copy:]} for copy in range(40) for each in documents
    ]
    write_records(tmp_path / "corpus.jsonl", [*records, {"id": "digits", "contents": "1 2"}])
    return tmp_path / "corpus.jsonl"


def test_scores_equal_one_process_though_a_worker_is_killed(cli, cluster, collection, tmp_path, monkeypatch):
    monkeypatch.setattr("rerank.text.batches.CHARACTERS", 50_000)
    arguments = ("score", "documents", "--input", collection, "--output")
    cli(*arguments, tmp_path / "alone.csv")
    victim = next(iter(cluster.workers.values())).pid

    def kill_midway(*options, **more):
        for number, document in enumerate(read_collection(*options, **more)):
            if number == 3000:
                assert list(tmp_path.glob(".together.csv.rerank-shards/*.json"))
                os.kill(victim, signal.SIGKILL)
            yield document

    monkeypatch.setattr("rerank.formats.read_collection", kill_midway)
    cli(*arguments, tmp_path / "together.csv", "--scheduler", cluster.scheduler_address)
    assert (tmp_path / "together.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
    assert victim not in [worker.pid for worker in cluster.workers.values()]
    assert not list(tmp_path.glob(".*shards"))


def test_annotating_equals_one_process(cli, cluster, collection, tmp_path):
    cli("index", "--input", collection, "--index", tmp_path / "index")
    stores = []
    for name, options in {"alone": (), "together": ("--scheduler", cluster.scheduler_address)}.items():
        cli("annotate", "--index", tmp_path / "index", "--output", tmp_path / name, *options)
        stores.append({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()})
    assert stores[0] == stores[1] and stores[0]["ids.bin"]


def test_finished_shards_are_not_redone(cluster, tmp_path):
    def work(shard):
        Path(tmp_path, f"ran-{shard}-{time.time_ns()}").touch()
        return shard * 2

    def run(shards, job="job", interrupted=False):
        with on_cluster(cluster.scheduler_address, tmp_path / "output", job) as mapper:
            results = list(mapper(work, shards))
            if interrupted:
                raise KeyboardInterrupt
        return results

    with pytest.raises(KeyboardInterrupt):
        run([1, 2], interrupted=True)
    with pytest.raises(KeyboardInterrupt):
        run([1], job="other models", interrupted=True)
    assert run([1, 2, 3]) == [2, 4, 6]
    assert [len(list(tmp_path.glob(f"ran-{shard}-*"))) for shard in (1, 2, 3)] == [2, 1, 1]


def test_a_bad_address_is_named(tmp_path):
    with (
        pytest.raises(RerankError, match="no Dask scheduler"),
        on_cluster("nonsense://", tmp_path / "output", ""),
    ):
        pass
