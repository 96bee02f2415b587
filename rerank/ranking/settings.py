"""A reranker's settings as a JSON file, with the models and packages that they were used with."""

import json
import logging
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rerank.errors import RerankError
from rerank.formats import atomic_file, error_at
from rerank.formats.textfile import TextFile, shown
from rerank.ranking.candidates import SIGNALS
from rerank.signals.models import NAMES, Models

FORMAT = 1

log = logging.getLogger("rerank")

_PACKAGES = ("concrete-rerank", "pyserini", "lightgbm", "numpy")
_NAME, _NUMBER = ((str,), "a name in quotes"), ((int, float), "a number")
_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "relevance": _NAME,
    "cross_encoder": _NAME,
    **dict.fromkeys([*SIGNALS, "adaptive"], _NUMBER),
    "depth": ((int,), "a whole number"),
}
_CURE = "give a file that `rerank tune` saved"


def write_settings(path: str | Path, settings: dict[str, Any], models: Models, **facts: Any) -> None:
    """`facts` are for people. The file holds no time and no thread count, so that it repeats exactly."""
    neural = ("sentence-transformers", "torch") if "cross_encoder" in settings else ()
    record = {
        "format": FORMAT,
        "settings": settings,
        **facts,
        "models": _fingerprints(models),
        "packages": {name: version(name) for name in (*_PACKAGES, *neural)},
    }
    with atomic_file(path) as file:
        file.write(json.dumps(record, indent=2) + "\n")


def read_settings(path: str | Path) -> tuple[dict[str, Any], dict[str, str]]:
    """A `Reranker`'s arguments, and the fingerprint of each model when they were saved."""
    try:
        record = json.loads(TextFile(path).read(1 << 20, _CURE))
    except json.JSONDecodeError as error:
        raise error_at(path, error.lineno, f"is not JSON ({error.msg}): {_CURE}") from error
    match record:
        case {"format": int(newer)} if newer > FORMAT:
            raise RerankError(
                f"{path} has format {newer}, newer than this release reads: upgrade concrete-rerank"
            )
        case {"format": int(), "settings": dict(settings)}:
            fingerprints = record.get("models")
        case _:
            raise error_at(path, None, f'lacks "format" or "settings": {_CURE}')
    for name, value in settings.items():
        if name not in _KINDS:
            raise error_at(path, None, f"no setting is called {shown(name)}: choose from {', '.join(_KINDS)}")
        types, wanted = _KINDS[name]
        if type(value) not in types:
            raise error_at(path, None, f"{name} is {shown(value)}: give {wanted}")
    return settings, fingerprints if isinstance(fingerprints, dict) else {}


def warn_of_other_models(path: str | Path, saved: dict[str, str], models: Models) -> None:
    if changed := [name for name, now in _fingerprints(models).items() if saved.get(name, now) != now]:
        log.warning(
            "%s was saved with other models (%s): give the same --models, or tune again",
            path,
            ", ".join(changed),
        )


def _fingerprints(models: Models) -> dict[str, str]:
    return {name: models.fingerprint(name) for name in NAMES}
