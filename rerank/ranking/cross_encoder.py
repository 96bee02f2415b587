"""Relevance from a transformer that reads the query and the document together."""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from rerank.errors import RerankError, require

DEFAULT_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"

_LOCK = Lock()  # A tokenizer serves one thread at a time, and torch has threads of its own.
_LONGEST = 20_000  # Characters; far more than a model reads, so that no time goes on the rest.


def cross_encoder_scores(name: str, query: str, texts: list[str]) -> np.ndarray:
    """Logits from the model of that name on the Hugging Face Hub, or in that folder."""
    pairs = [(_encodable(query), _encodable(text)) for text in texts]
    with _LOCK:
        return np.asarray(_model(name).predict(pairs, batch_size=8, show_progress_bar=False), np.float64)


def _encodable(text: str) -> str:
    return text[:_LONGEST].encode(errors="replace").decode()


@cache
def _model(name: str) -> Any:
    library, torch = require("sentence_transformers", "cross-encoder"), require("torch", "cross-encoder")
    try:
        model = library.CrossEncoder(name, activation_fn=torch.nn.Identity())
    except (OSError, ValueError) as error:
        cause = "holds no model" if Path(name).exists() else "is no folder, and could not be downloaded"
        raise RerankError(
            f"the cross-encoder {name} {cause}: give a model's name on the Hugging Face Hub, or its folder"
        ) from error
    if model.num_labels != 1:
        raise RerankError(
            f"{name} gives {model.num_labels} scores a pair: choose a reranker, which gives one"
        )
    return model
