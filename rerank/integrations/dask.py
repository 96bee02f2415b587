"""Runs a job's shards on a Dask cluster, and keeps finished ones so that an interruption redoes none."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson

from rerank.errors import RerankError, require
from rerank.formats import atomic_file
from rerank.text.parallel import Mapper, in_threads

_SHARD_FILE = re.compile(r"\.?[0-9a-f]{32}\.json.*")
_LEAST_IN_FLIGHT = 8  # Workers from a batch queue may not have joined yet.


@contextmanager
def on_cluster(scheduler: str, output: str | Path, job: object) -> Iterator[Mapper]:
    """A `map` over the cluster, for shards and results that JSON can hold.

    A result is kept beside `output` until the block ends well, under a hash of its shard, this release and `job`,
    which must hold whatever else decides it.
    """
    distributed = require("distributed", "dask")
    output = Path(output).resolve()
    kept = output.with_name(f".{output.name}.rerank-shards")
    prefix = orjson.dumps([version("concrete-rerank"), job])
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RerankError(
            f"no Dask scheduler answers at {scheduler}: start one, or leave --scheduler out"
        ) from error

    def mapper(work: Callable, shards: Iterable) -> Iterator:
        def run(shard: Any) -> Any:
            # As bytes, which Dask passes on whole instead of searching them for tasks.
            packed = orjson.dumps(shard, option=orjson.OPT_SERIALIZE_NUMPY)
            path = kept / f"{hashlib.sha256(prefix + packed).hexdigest()[:32]}.json"
            with suppress(FileNotFoundError, orjson.JSONDecodeError):
                return orjson.loads(path.read_bytes())
            result = client.submit(_on_worker, work, packed, pure=False).result()
            with atomic_file(path, "wb") as file:
                file.write(result)
            return orjson.loads(result)

        in_flight = max(2 * sum(client.nthreads().values()), _LEAST_IN_FLIGHT)
        return in_threads(run, shards, in_flight, abort=client.close)

    with client:
        if done := len(_shard_files(kept)):
            logging.getLogger("rerank").info("Found %d finished shards in %s.", done, kept)
        if not client.nthreads():
            logging.getLogger("rerank").info("Waiting for a worker to join %s.", scheduler)
        yield mapper
    for path in _shard_files(kept):
        path.unlink()
    with suppress(OSError):
        kept.rmdir()


def _on_worker(work: Callable, shard: bytes) -> bytes:
    return orjson.dumps(work(orjson.loads(shard)))


def _shard_files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if _SHARD_FILE.fullmatch(path.name)]
