"""The options that say how to read judgments and labels, as `Evaluator` takes them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from rerank.cli import _options as options
from rerank.errors import RerankError


def _settings(
    labels: Sequence[str], rel_threshold: int, label_threshold: Sequence[str], label_scale: Sequence[str]
) -> dict[str, Any]:
    from rerank.evaluation import Scale

    files = _label_files(labels)
    return {
        "labels": files,
        "rel_threshold": rel_threshold,
        "label_threshold": _by_label("--label-threshold", label_threshold, list(files), float, "3"),
        "label_scale": _by_label(
            "--label-scale", label_scale, list(files), lambda text: Scale(*ends(text)), "0:3"
        ),
    }


def _label_files(options: Sequence[str]) -> dict[str, list[str]]:
    unnamed = [option for option in options if "=" not in option or Path(option).exists()]
    if len(unnamed) > 1:
        raise RerankError(
            "several --labels need names, as in comprehensibility=FILE; files of one name are its judges"
        )
    files: dict[str, list[str]] = {}
    for option in options:
        name, file = ("concreteness", option) if option in unnamed else option.split("=", 1)
        files.setdefault(name, []).append(file)
    return files


def _by_label[T](
    option: str, values: Sequence[str], names: Sequence[str], parse: Callable[[str], T], example: str
) -> dict[str, T]:
    """Values written NAME=VALUE, over those written for all labels."""
    settings: dict[str, T] = {}
    for value in sorted(values, key=lambda value: "=" in value):
        name, _, text = value.rpartition("=")
        try:
            settings |= dict.fromkeys([name] if name else names, parse(text))
        except ValueError as error:
            raise RerankError(
                f"cannot read {option} {value}: write it like {example} or NAME={example}"
            ) from error
    return settings


def ends(text: str) -> tuple[float, float]:
    """Of a scale written WORST:BEST."""
    worst, best = text.split(":")
    return float(worst), float(best)


judged = options.group(
    "judged",
    _settings,
    labels=click.option(
        "--labels",
        multiple=True,
        metavar="[NAME=]FILE",
        help="Judged labels; concreteness unless named. Repeat for more labels or more judges.",
    ),
    rel_threshold=click.option(
        "--rel-threshold", default=1, help="The lowest relevant grade. TREC DL uses 2."
    ),
    label_threshold=click.option(
        "--label-threshold",
        multiple=True,
        metavar="[NAME=]X",
        help="The label from which a document is true for AP and uRBP.  [default: 4, or 3/4 up another scale]",
    ),
    label_scale=click.option(
        "--label-scale",
        multiple=True,
        metavar="[NAME=]WORST:BEST",
        help="The labels' range; 100:0 where lower is better.  [default: 1:5]",
    ),
)
