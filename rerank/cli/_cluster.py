"""The choice between this machine's cores and a Dask cluster."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rerank.signals.models import Models
    from rerank.text.parallel import Mapper

scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run by shard on this Dask scheduler.")


def mapper(
    scheduler: str | None, threads: int, output: str | None, models: "Models", *job: object
) -> AbstractContextManager["Mapper"]:
    if not scheduler:
        from rerank.text.parallel import in_processes

        return nullcontext(partial(in_processes, processes=threads))
    if not output:
        raise click.UsageError("--scheduler needs --output FILE, beside which finished shards are kept")
    from rerank.integrations.dask import on_cluster

    return on_cluster(scheduler, output, [models.identity, *job])
