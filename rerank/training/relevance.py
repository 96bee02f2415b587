"""Trains learned relevance on first-stage runs and relevance judgments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rerank.errors import RerankError
from rerank.evaluation import Evaluator
from rerank.evaluation.inputs import check_overlap
from rerank.evaluation.standard import Grades
from rerank.formats import Document, Run, Source, read_collection, read_qrels, read_run, read_topics
from rerank.ranking.blend import SAMPLE
from rerank.ranking.evidence import Features, evidence
from rerank.ranking.learned import RelevanceModel, length_class
from rerank.ranking.reranker import Reranker
from rerank.ranking.rescoring import rescore
from rerank.ranking.results import as_run
from rerank.ranking.searcher import Searcher
from rerank.retrieval.build import build_index
from rerank.retrieval.index import Index
from rerank.signals.models import Models
from rerank.text import ragged
from rerank.training.data import data_path
from rerank.training.trained import Trained
from rerank.training.trees import out_of_fold

COLLECTIONS = ("trec-dl-2019", "trec-dl-2021", "antique", "scifact", "nfcorpus", "cacm", "cranfield")
FULL_RUN = "run.bm25-full-msmarco.top100.txt"
"""TREC DL's corpora are pools, but some come with BM25's run over all of MS MARCO."""

FEWEST_QUERIES = 10

_PENALTY = 0.2  # Strong, since the shipped model must hold on collections unlike any that it has seen.
_PENALTY_FOR_ONE_QUERY = 10
_ADDED = {
    # Where one document stands out, as in SciFact, feedback would else bury it.
    "first_stage": 0.2,
    # BM25 retrieves no text that lacks all of the query's words, so its runs cannot teach this. Plain lists hold them.
    "off_topic": -3,
}
_SIDE = 0.7  # How far passages and documents each lie from what they share.


@dataclass(frozen=True)
class Example:
    """One query's top candidates."""

    topic: str
    ids: list[str]
    features: Features
    length_class: float
    grades: np.ndarray

    def scores(self, model: RelevanceModel) -> np.ndarray:
        return model.predict(self.features, self.length_class)

    @property
    def teaches(self) -> bool:
        return self.grades.min() < self.grades.max()


def from_research_data(models: Models) -> Trained:
    """Each figure is nDCG@10 on a collection that was held out."""
    examples = {name: research_examples(name, bm25_runs(name), models) for name in COLLECTIONS}
    figures: dict[str, float] = {"queries": sum(len(lists[0]) for lists in examples.values())}
    for name, (tested, *_) in examples.items():
        model = fit_collections(examples, without=name)
        evaluator = Evaluator(data_path(f"collections/{name}/qrels.txt"), measures=["nDCG@10"])
        figures[name] = _ndcg(evaluator, tested, [example.scores(model) for example in tested])
    return Trained({"relevance": fit_collections(examples).arrays}, figures)


def from_file(
    run: Source,
    models: Models,
    *,
    topics: Source | Mapping[str, str],
    qrels: Source,
    documents: Source | Iterable[Document] | Index,
    encoding: str = "utf-8",
) -> Trained:
    """Train on a user's run. `documents` is its collection or its index; an unjudged one counts as irrelevant."""
    first_stage, grades = read_run(run, encoding=encoding), read_qrels(qrels, encoding=encoding)
    check_overlap(str(run), first_stage, str(qrels), grades)
    queries = topics if isinstance(topics, Mapping) else read_topics(topics, encoding=encoding)
    if isinstance(documents, str | Path):
        documents = read_collection(documents, encoding=encoding)
    examples = examples_of(first_stage, queries, grades, documents, models)
    if (usable := sum(example.teaches for example in examples)) < FEWEST_QUERIES:
        raise RerankError(
            f"only {usable} of the queries in {run} have documents of different grades in their top {SAMPLE}: "
            f"judge at least {FEWEST_QUERIES}"
        )
    penalty = _PENALTY_FOR_ONE_QUERY / usable
    offsets = ragged.offsets_of(ragged.lengths_of(example.ids for example in examples))
    owners = ragged.owners(offsets)

    def fit_and_predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = fit([[examples[each] for each in np.unique(owners[train])]], penalty)
        return np.concatenate([examples[each].scores(model) for each in np.unique(owners[test])])

    held_out = np.split(out_of_fold(fit_and_predict, owners.astype(str).tolist()), offsets[1:-1])
    evaluator = Evaluator(grades, measures=["nDCG@10"], topics=[example.topic for example in examples])
    figures = {
        "queries": len(examples),
        "first stage nDCG@10": evaluator.means(first_stage)["nDCG@10"],
        "learned nDCG@10": _ndcg(evaluator, examples, held_out),
    }
    return Trained({"relevance": fit([examples], penalty).arrays}, figures)


def bm25_runs(name: str) -> list[Run]:
    """A judged collection's runs, the most realistic first."""
    folder = data_path(f"collections/{name}")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build_index(folder / "corpus.jsonl.gz", Path(scratch, "index"), threads=1)
        searcher = Searcher(Path(scratch, "index"), Reranker(depth=0))
        run = as_run(searcher.search_topics(read_topics(folder / "topics.tsv"), SAMPLE))
    return [*map(read_run, folder.glob(FULL_RUN)), run]


def research_examples(name: str, runs: Sequence[Run], models: Models) -> list[list[Example]]:
    folder = data_path(f"collections/{name}")
    topics, qrels = read_topics(folder / "topics.tsv"), read_qrels(folder / "qrels.txt")
    return [examples_of(run, topics, qrels, folder / "corpus.jsonl.gz", models) for run in runs]


def examples_of(
    run: Run,
    topics: Mapping[str, str],
    qrels: Grades,
    documents: Source | Iterable[Document] | Index,
    models: Models,
) -> list[Example]:
    judged = {topic: scores for topic, scores in run.items() if scores and topic in qrels}
    examples = []
    for topic, ranking in rescore(judged, topics, documents, Reranker(depth=0, models=models)):
        head, ids = ranking.candidates.top(SAMPLE), ranking.ids[:SAMPLE]
        grades = np.array([max(qrels[topic].get(id, 0), 0) for id in ids], np.float64)
        examples.append(Example(topic, ids, evidence(head), length_class(head), grades))
    return examples


def fit_collections(examples: Mapping[str, list[list[Example]]], without: str = "") -> RelevanceModel:
    return fit([each for name, lists in examples.items() if name != without for each in lists], _PENALTY)


def fit(runs: Sequence[Sequence[Example]], penalty: float) -> RelevanceModel:
    """ListNet (Cao et al. 2007) with a ridge penalty. Each run counts the same, however many queries it has."""
    from scipy.optimize import minimize

    taught = [[example for example in run if example.teaches] for run in runs]
    examples = [example for run in taught for example in run]
    shares = np.array([1 / (len(run) * len(taught)) for run in taught for _ in run])
    offsets = ragged.offsets_of(ragged.lengths_of(example.ids for example in examples))
    owners = ragged.owners(offsets)

    names = list(examples[0].features)
    table = np.array([np.concatenate([example.features[name] for example in examples]) for name in names]).T
    table -= (ragged.sums(table, offsets) / np.diff(offsets)[:, None])[owners]
    scales = table.std(axis=0) + 0.01
    # A weight is what passages and documents share, plus or minus a difference that the penalty keeps small.
    sides = np.array([2 * example.length_class - 1 for example in examples])[owners, None] * _SIDE
    table = np.hstack([table / scales, table / scales * sides])

    gains = np.concatenate(
        [2 ** (example.grades * min(1, 3 / example.grades.max())) - 1 for example in examples]
    )
    wanted = gains * (shares / ragged.sums(gains, offsets))[owners]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        scores -= ragged.reduce(np.maximum, scores, offsets)[owners]
        odds = np.exp(scores)
        totals = ragged.sums(odds, offsets)
        value = shares @ np.log(totals) - wanted @ scores + penalty / 2 * weights @ weights
        return value, (odds * (shares / totals)[owners] - wanted) @ table + penalty * weights

    found = minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x
    shared, difference = found.reshape(2, -1) / scales
    shared += [_ADDED.get(name, 0) for name in names]
    return RelevanceModel(
        names, (shared - _SIDE * difference).round(4), (shared + _SIDE * difference).round(4)
    )


def _ndcg(evaluator: Evaluator, examples: Sequence[Example], scores: Sequence[np.ndarray]) -> float:
    pairs = zip(examples, scores, strict=True)
    run = {example.topic: dict(zip(example.ids, values.tolist(), strict=True)) for example, values in pairs}
    return evaluator.means(run)["nDCG@10"]
