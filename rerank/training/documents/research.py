"""Rebuilds the shipped document models from the research data."""

from typing import NamedTuple

import numpy as np
from scipy.stats import kendalltau

from rerank.formats import read_judgments
from rerank.signals.documents import ENCODER, LEARNED, DocumentModel, Windows
from rerank.signals.encoder import TASKS, Bags, Encoder, entries_mark
from rerank.signals.lexicon import Lexicon
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.training.data import data_path
from rerank.training.documents.examples import Example, entry_features, examples
from rerank.training.documents.model import fit_model
from rerank.training.documents.network import AveragingNetwork
from rerank.training.documents.texts import records
from rerank.training.trained import Trained


class Share(NamedTuple):
    per_round: float
    """How much of a kind of example is drawn for each round."""
    weights: dict[str, float]
    """How much its rating for each task counts."""


ROUNDS = 24
SHARES = {
    "passages": Share(1, {"concreteness": 1, "comprehensibility": 1}),
    "further": Share(1, {"concreteness": 0.7, "comprehensibility": 0.7}),
    "taught": Share(0.5, {"concreteness": 1, "comprehensibility": 0.5}),
    "joined": Share(0.1, {"concreteness": 1, "comprehensibility": 1}),
    "clear": Share(0.8, {"ease": 1.5, "comprehensibility": 0.6}),
    "levels": Share(0.15, {"level": 0.3}),
    "snippets": Share(0.15, {"fluency": 0.3}),
}


def from_research_data(models: Models) -> Trained:
    """The encoder and both models over it. The figures are for TREC DL 2019, which none of them learns from."""
    lexicon, by_kind = models.lexicon.base, examples()
    arrays = fit_encoder(by_kind, lexicon)
    encoder, files = Encoder(arrays), {ENCODER: arrays}
    figures: dict[str, float] = {"texts": sum(map(len, by_kind.values()))}

    passages = by_kind["passages"]
    words = Words.of([each.text for each in passages], lexicon)
    features = encoder.features(words, words.tokens.offsets)
    for name in LEARNED:
        # The network's own answer is the first guess.
        line = np.array([feature == name for feature in [*features, "constant"]], float)
        files[name] = fit_model(features, np.array([each.ratings[name] for each in passages]), line, encoder)
        figures[f"{name} tau on DL 2019"] = _development_tau(
            name, encoder, DocumentModel(files[name]), lexicon
        )
    return Trained(files, figures)


def fit_encoder(by_kind: dict[str, list[Example]], lexicon: Lexicon) -> dict[str, np.ndarray]:
    listed = [(kind, example) for kind, each in by_kind.items() for example in each]
    words = Words.of([example.text for _, example in listed], lexicon)
    targets = np.array([[example.ratings.get(task, 0) for task in TASKS] for _, example in listed], "f")
    weights = np.array([[SHARES[kind].weights.get(task, 0) for task in TASKS] for kind, _ in listed], "f")

    random, kinds = np.random.default_rng(0), np.array([kind for kind, _ in listed])
    draws = []
    for kind, share in SHARES.items():
        texts = random.permutation(np.flatnonzero((kinds == kind) & words.scorable))
        draws.append(np.resize(texts, (ROUNDS, int(share.per_round * len(texts)))))
    order = random.permuted(np.hstack(draws), axis=1).ravel()

    features = entry_features(lexicon)
    bags = Bags.of(words, words.tokens.offsets)
    network = AveragingNetwork().fit(features, bags, targets, weights, order)
    return network.compiled(features) | {"lexicon": entries_mark(lexicon)}


def _development_tau(name: str, encoder: Encoder, model: DocumentModel, lexicon: Lexicon) -> float:
    texts = {each["id"]: each["contents"] for each in records("collections/trec-dl-2019/corpus.jsonl.gz")}
    judged = read_judgments(data_path(f"labels/trec-dl-2019.{name}.qrels"))
    words = Words.of([texts[each.doc] for each in judged], lexicon)
    windows = Windows(words, encoder, words.tokens.offsets)
    scores = windows.mean(model.predict(windows.features))
    return float(kendalltau(scores, [each.value for each in judged], nan_policy="omit").statistic)
