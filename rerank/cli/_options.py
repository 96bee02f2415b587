"""Options that several commands share. A group of them reaches the command as the one object they describe."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial, wraps
from typing import Any

import click

type Decorator = Callable[[Callable], Callable]


def group(name: str, make: Callable[..., Any], **options: Decorator) -> Decorator:
    """Add `options` to a command, and pass it `make(**their values)` as `name` in their place."""

    def decorate(command: Callable) -> Callable:
        @wraps(command)
        def call(*arguments: Any, **values: Any) -> Any:
            made = make(**{key: values.pop(key) for key in options})
            return command(*arguments, **values, **{name: made})

        decorated: Callable = call
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def _models(model_folders: tuple[str, ...]) -> Any:
    from rerank.signals.models import Models, shipped_models

    return Models(*model_folders) if model_folders else shipped_models()


def _reranker(settings: str | None, **flags: Any) -> Any:
    if flags["cross_encoder"] and flags["relevance"] not in (None, "cross-encoder"):
        raise click.UsageError(f"--cross-encoder does not go with --relevance {flags['relevance']}: drop one")
    from rerank.ranking.reranker import Reranker

    changes = {name: value for name, value in flags.items() if value is not None}
    return Reranker(**changes) if settings is None else Reranker.load(settings, **changes)


def given(name: str) -> Any:
    """An option of the running command as the user gave it, before a group took it in."""
    return click.get_current_context().params[name]


def check_run_output(output: str | None, *inputs: str | None) -> None:
    """Neither a run nor its record may replace an input, but the record may be the --settings that it repeats."""
    from rerank.formats import refuse_overwriting
    from rerank.ranking.record import record_path

    refuse_overwriting(output, *inputs, given("settings"))
    refuse_overwriting(output and record_path(output), *inputs)


def _collection_reader(**options: Any) -> Any:
    from rerank.formats import read_collection

    return partial(read_collection, **options)


def _topics_reader(topic_field: str | None) -> Any:
    from rerank.formats import read_topics

    return partial(read_topics, field=topic_field)


def _weight(signal: str) -> Decorator:
    return click.option(
        f"--{signal}",
        type=float,
        metavar="W",
        help=f"The weight of {signal}; its default depends on --relevance.",
    )


encoding = click.option("--encoding", default="utf-8", help="The encoding of the input files.")
threads = click.option(
    "--threads",
    type=click.IntRange(1, 256),
    default=min(os.cpu_count() or 1, 4),
    metavar="N",
    help="How many cores to use.",
)
signals = click.option(
    "--signals", metavar="DIR", help="The signal store, if `annotate` wrote it outside the index."
)
tag = click.option("--tag", default="rerank", help="The run's name in its last column.")

models = group(
    "models",
    _models,
    model_folders=click.option(
        "--models",
        "model_folders",
        multiple=True,
        metavar="DIR",
        help="Models to use in place of the shipped ones.",
    ),
)
reranker = group(
    "reranker",
    _reranker,
    settings=click.option(
        "--settings",
        metavar="FILE",
        help="Settings from `rerank tune` or a run's record. Flags override them.",
    ),
    depth=click.option(
        "--depth",
        type=click.IntRange(0),
        metavar="N",
        help="How many hits to rerank; 0 for none.  [default: 100]",
    ),
    relevance=click.option(
        "--relevance", metavar="KIND", help="learned, first-stage, cross-encoder or none.  [default: learned]"
    ),
    cross_encoder=click.option(
        "--cross-encoder",
        metavar="NAME_OR_DIR",
        help="The model for --relevance cross-encoder.  [default: cross-encoder/ms-marco-MiniLM-L6-v2]",
    ),
    concreteness=_weight("concreteness"),
    readability=_weight("readability"),
    comprehensibility=_weight("comprehensibility"),
    adaptive=click.option(
        "--adaptive",
        type=float,
        metavar="A",
        help="Double the weight of concreteness A times for a query one point more abstract.  [default: 0]",
    ),
    models=models,
)
collection_reader = group(
    "read_collection",
    _collection_reader,
    id_field=click.option(
        "--id-field", metavar="NAME", help="The collection's id field, if it has an unusual name."
    ),
    text_field=click.option("--text-field", metavar="NAME", help="The collection's text field, likewise."),
    title_field=click.option("--title-field", metavar="NAME", help="The collection's title field, likewise."),
    html=click.option("--html", is_flag=True, help="The text field holds HTML: take its main content."),
)
topics_reader = group(
    "read_topics",
    _topics_reader,
    topic_field=click.option(
        "--topic-field", metavar="NAME", help="The topics' field to search with, such as desc."
    ),
)


def progress[Item](items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    """Count items on standard error once a job proves long: as a bar in a terminal, and seldom in a log."""
    import sys

    from tqdm import tqdm

    seconds = 0.2 if sys.stderr.isatty() else 5
    return iter(tqdm(items, unit=f" {unit}", total=total, delay=seconds, mininterval=seconds, leave=False))
