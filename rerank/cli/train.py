"""`rerank train`."""

import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rerank.cli import _options as options
from rerank.cli._first_stage import FirstStage, first_stage
from rerank.cli._labels import ends

if TYPE_CHECKING:
    from rerank.signals.models import Models

type Scale = tuple[float, float]


@click.group()
def command() -> None:
    """Fit a model to your own ratings, or to the research data. Use the result with --models DIR."""


def training(fit: Callable[..., dict]) -> click.Command:
    """Make a subcommand of a function that saves models in a folder and gives their figures."""

    @command.command(fit.__name__.rstrip("_"))
    @click.option(
        "--output", required=True, metavar="DIR", help="The folder for the model. Others in it stay."
    )
    @wraps(fit)
    def run(output: str, **values: Any) -> None:
        from rerank.training.saving import model_folder

        with model_folder(output) as folder:
            figures = fit(folder, **values)
        click.echo(json.dumps(figures, indent=1, default=float))
        click.echo(f"Saved. Use it with --models {output}", err=True)

    return run


def _scale(context: click.Context, parameter: click.Parameter, text: str) -> Scale:
    try:
        worst, best = ends(text)
    except ValueError:
        worst = best = 0
    if not 0 < abs(best - worst) < 1e12:
        raise click.BadParameter("give two different numbers, such as 1:7")
    return worst, best


def own_ratings(fields: str, required: bool = False) -> options.Decorator:
    default = "" if required else "  [default: the research data]"
    file = click.option(
        "--input", "file", required=required, metavar="FILE", help=f"Records of {fields}.{default}"
    )
    scale = click.option(
        "--scale", default="1:5", callback=_scale, metavar="WORST:BEST", help="The ratings' range."
    )
    return lambda fit: file(scale(options.encoding(fit)))


@training
@own_ratings("word and concreteness, perceivability or imageability", required=True)
def ratings(folder: Path, file: str, scale: Scale, encoding: str) -> dict:
    """Lay your word ratings over the lexicon, as they are."""
    from rerank.training import overlay
    from rerank.training.saving import save

    return save(overlay.from_file(file, encoding=encoding, scale=scale), folder)


@training
@own_ratings("word and concreteness, added to the norms")
def words(folder: Path, file: str | None, scale: Scale, encoding: str) -> dict:
    """Fit the word model, and build the lexicon from it."""
    from dataclasses import asdict

    from rerank.training.overlay import read_word_ratings
    from rerank.training.words import build_lexicon

    own = read_word_ratings(file, encoding, scale).get("concreteness") if file else None
    return asdict(build_lexicon(folder / "lexicon.npz", own, report=lambda step: click.echo(step, err=True)))


@training
@own_ratings("text, a rating and perhaps a group")
@click.option(
    "--target",
    type=click.Choice(["concreteness", "comprehensibility"]),
    default="concreteness",
    help="What your ratings rate.",
)
@click.option("--column", metavar="NAME", help="The ratings' field.  [default: the target's name]")
@options.models
def documents(
    folder: Path,
    file: str | None,
    scale: Scale,
    encoding: str,
    target: str,
    column: str | None,
    models: "Models",
) -> dict:
    """Fit a document model."""
    from rerank.training import documents as trainer
    from rerank.training.saving import save

    if not file:
        return save(trainer.from_research_data(models), folder)
    return save(
        trainer.from_file(file, models, encoding=encoding, scale=scale, target=target, column=column), folder
    )


@training
@own_ratings("query, text and readability")
@click.option("--paper", is_flag=True, help="Fit the model of Kanungo and Orr, not the default one.")
@options.models
def snippets(
    folder: Path, file: str | None, scale: Scale, encoding: str, paper: bool, models: "Models"
) -> dict:
    """Fit the snippet readability model."""
    from rerank.training import snippets as trainer
    from rerank.training.saving import save

    if not file:
        return save(trainer.from_research_data(models, paper=paper), folder)
    return save(trainer.from_file(file, models, encoding=encoding, scale=scale, paper=paper), folder)


@training
@own_ratings("word, perceivability and imageability")
@options.group(
    "counts",
    dict,
    web=click.option(
        "--web-counts", "web", metavar="FILE", help="Records of word and count, for Bing's web search."
    ),
    image=click.option("--image-counts", "image", metavar="FILE", help="Likewise, for Bing's image search."),
    photo=click.option("--photo-counts", "photo", metavar="FILE", help="Likewise, for Flickr's search."),
    tags=click.option("--photo-tags", "tags", metavar="FILE", help="Records of tags, one for each photo."),
    corpus=click.option("--corpus", metavar="COLLECTION", help="Text to count sense verbs in."),
)
@options.models
def tanaka(
    folder: Path, file: str | None, scale: Scale, encoding: str, counts: dict, models: "Models"
) -> dict:
    """Fit the two SVRs of Tanaka et al."""
    from rerank.training import tanaka as trainer
    from rerank.training.saving import save

    files = trainer.CountFiles(**counts, encoding=encoding)
    if not file:
        return save(trainer.from_research_data(models, counts=files), folder)
    return save(trainer.from_file(file, models, encoding=encoding, scale=scale, counts=files), folder)


@training
@first_stage
@click.option("--topics", metavar="FILE", help="The run's queries.")
@click.option("--qrels", metavar="FILE", help="Their relevance judgments.")
@options.topics_reader
@options.encoding
@options.models
def relevance(
    folder: Path,
    first_stage: FirstStage,
    topics: str | None,
    qrels: str | None,
    read_topics: Callable,
    encoding: str,
    models: "Models",
) -> dict:
    """Fit learned relevance to a judged run, or with no --run to the research data."""
    from rerank.training import relevance as trainer
    from rerank.training.saving import save

    if not (topics or qrels or any(first_stage.inputs)):
        return save(trainer.from_research_data(models), folder)
    if not (topics and qrels and first_stage.run_file):
        raise click.UsageError("give --run, --topics and --qrels, with --index or --collection")
    collection, _ = first_stage.open(encoding)
    assert collection is not None
    queries = read_topics(topics, encoding=encoding)
    trained = trainer.from_file(
        first_stage.run_file, models, topics=queries, qrels=qrels, documents=collection, encoding=encoding
    )
    return save(trained, folder)


@training
def all_(folder: Path) -> dict:
    """Rebuild every shipped model from the research data."""
    from rerank.training.rebuild import rebuild

    return rebuild(folder)
