"""What the ranking studies share. First-stage runs and cross-encoder scores are kept in eval/output/ranking."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from rerank import Models, Reranker, read_run, read_topics, rescore
from rerank.evaluation import Evaluator
from rerank.evaluation.comparison import t_test
from rerank.evaluation.tuning import Blends
from rerank.formats import Run, write_run
from rerank.ranking.blend import standardised
from rerank.ranking.cross_encoder import DEFAULT_MODEL, cross_encoder_scores
from rerank.ranking.relevance import CROSS_ENCODER_SPREAD
from rerank.signals.model_file import write_model
from rerank.signals.models import shipped_models
from rerank.training import relevance
from rerank.training.data import data_path

CACHE = Path(__file__).parent / "output" / "ranking"
DL19 = "trec-dl-2019"
SMALL = ("scifact", "nfcorpus", "cacm", "cranfield")
RELEVANT, CONCRETE, EASY = "nDCG@10", "concreteness:nDCG@10", "comprehensibility:nDCG@10"


def folder(name: str) -> Path:
    return data_path(f"collections/{name}")


def material(name: str) -> tuple[Run, dict[str, str], Path]:
    """A collection's BM25 run, topics and documents."""
    full = folder(name) / relevance.FULL_RUN
    run = read_run(full) if full.exists() else bm25_runs(name)[0]
    return run, read_topics(folder(name) / "topics.tsv"), folder(name) / "corpus.jsonl.gz"


def evaluator(name: str, measures: Sequence[str], **settings) -> Evaluator:
    files = sorted(Path(__file__).parent.glob(f"judgments/{name}.*.qrels"))
    labels = {file.suffixes[0][1:]: file for file in files}
    threshold = 2 if name.startswith("trec-dl") or name == "antique" else 1
    return Evaluator(
        folder(name) / "qrels.txt", labels, measures=measures, rel_threshold=threshold, **settings
    )


def bm25_runs(name: str) -> list[Run]:
    if not any(CACHE.glob(f"{name}.bm25.*")):
        for number, run in enumerate(relevance.bm25_runs(name)):
            _save(CACHE / f"{name}.bm25.{number}", run)
    return [read_run(path) for path in sorted(CACHE.glob(f"{name}.bm25.*"))]


@cache
def examples() -> dict[str, list[list[relevance.Example]]]:
    models = shipped_models()
    return {
        name: relevance.research_examples(name, bm25_runs(name), models) for name in relevance.COLLECTIONS
    }


@cache
def models_without(name: str) -> Models:
    """The shipped models, but for a relevance model that has seen nothing of this collection."""
    path = CACHE / f"without-{name}-{shipped_models().fingerprint('lexicon', 'relevance')}" / "relevance.npz"
    if not path.exists():
        write_model(path, relevance.fit_collections(examples(), without=name).arrays)
    return Models(path.parent)


def cross_encoder_run(name: str) -> Run | None:
    """None if the scores are not kept and the extra is not installed."""
    path = CACHE / f"{name}.cross-encoder"
    if not path.exists() and find_spec("sentence_transformers"):
        run = {}
        for topic, ranking in rescore(*material(name), Reranker(depth=0)):
            head = ranking.candidates
            scores = cross_encoder_scores(DEFAULT_MODEL, head.query, head.source.contents(head.rows))
            run[topic] = dict(zip(ranking.ids, scores.tolist(), strict=True))
        _save(path, run)
    return read_run(path) if path.exists() else None


def blends(name: str, kind: str, adaptive: float = 0, held_out: bool = True) -> Blends | None:
    """BM25's top 100 under one kind of relevance."""
    if kind != "cross-encoder":
        models = models_without(name) if kind == "learned" and held_out else None
        return Blends.of(*material(name), Reranker(relevance=kind, adaptive=adaptive, models=models))
    if (run := cross_encoder_run(name)) is None:
        print("\nThe cross-encoder's rows need the cross-encoder extra.")
        return None
    found = Blends.of(*material(name), Reranker(relevance="none", adaptive=adaptive))
    for topic, ids in found.ids.items():
        found.parts[topic][0] = standardised(np.array([run[topic][id] for id in ids]), *CROSS_ENCODER_SPREAD)
    return found


def per_query(judge: Evaluator, run: Run, measure: str = RELEVANT) -> np.ndarray:
    return np.array(list(judge.per_query(run)[measure].values()))


def change(values: np.ndarray, before: np.ndarray) -> str:
    """The mean, and its paired change with half the width of the 95% interval."""
    gaps = values - before
    gap, margin, _ = t_test(gaps[~np.isnan(gaps)])
    return f"{np.nanmean(values):.3f} ({gap:+.3f} ± {margin:.3f})"


def show(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table."""
    print()
    for row in [heading, ["---"] * len(heading), *rows]:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


def _save(path: Path, run: Run) -> None:
    ranked = {topic: sorted(scores.items(), key=lambda pair: -pair[1]) for topic, scores in run.items()}
    write_run(path, ((topic, *zip(*pairs, strict=True)) for topic, pairs in ranked.items()))
