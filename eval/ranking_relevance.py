"""Learned relevance and the default blend against BM25, on each collection held out from training in turn."""

import random
import time
from itertools import count

import numpy as np

from eval import ranking_data as data
from rerank import Reranker, rescore
from rerank.ranking.blend import SAMPLE
from rerank.ranking.candidates import SIGNALS
from rerank.ranking.relevance import RELEVANCE, learned
from rerank.ranking.rescoring import rows_of, source_for
from rerank.ranking.results import as_run
from rerank.signals.trees import Trees
from rerank.training.relevance import COLLECTIONS, Example


def columns(examples: list[Example]) -> dict[str, np.ndarray]:
    centred = {
        name: np.concatenate([each.features[name] - each.features[name].mean() for each in examples])
        for name in examples[0].features
    }
    return centred | {
        "length": np.concatenate([np.full(len(each.ids), each.length_class) for each in examples])
    }


def lightgbm_run(name: str) -> dict:
    """LambdaMART on the same evidence, for comparison with the linear model."""
    import lightgbm

    runs = [run for other, lists in data.examples().items() if other != name for run in lists]
    examples = [each for run in runs for each in run]
    features = columns(examples)
    table = lightgbm.Dataset(
        np.array(list(features.values())).T,
        np.concatenate([each.grades for each in examples]),
        weight=np.concatenate([np.full(len(each.ids), 100 / len(run)) for run in runs for each in run]),
        group=[len(each.ids) for each in examples],
        feature_name=list(features),
    )
    settings = {
        "num_leaves": 8,
        "min_data_in_leaf": 200,
        "learning_rate": 0.07,
        "num_threads": 1,
        "verbose": -1,
    }
    booster = lightgbm.train({"objective": "lambdarank", "deterministic": True} | settings, table, 100)
    trees = Trees(np.frombuffer(booster.model_to_string().encode(), np.uint8))
    return {
        each.topic: dict(zip(each.ids, trees.predict(columns([each])).tolist(), strict=True))
        for each in data.examples()[name][0]
    }


def other_first_stages() -> None:
    """The model learned from BM25's scores. These are DL 2019's same candidates, scored otherwise."""
    bm25, topics, documents = data.material(data.DL19)
    judge, source = data.evaluator(data.DL19, [data.RELEVANT]), source_for(bm25, documents, SAMPLE)
    reranker = Reranker(**dict.fromkeys(SIGNALS, 0), models=data.models_without(data.DL19))
    shuffle = random.Random(0).sample
    shuffled = {topic: dict(zip(shuffle(list(ids), len(ids)), count(0, -1))) for topic, ids in bm25.items()}
    stages = {
        "BM25's order, no scores": (bm25, False),
        "a random order, no scores": (shuffled, False),
        "the cross-encoder's scores": (data.cross_encoder_run(data.DL19), True),
    }
    rows = []
    for stage, (run, scored) in stages.items():
        if run:
            rankings = (
                (
                    topic,
                    reranker.rerank(
                        topics[topic], source, rows_of(hits, source), [*hits.values()] if scored else None
                    ),
                )
                for topic, hits in run.items()
            )
            before = data.per_query(judge, run)
            rows.append([stage, before.mean(), data.change(data.per_query(judge, as_run(rankings)), before)])
    data.show(["first stage", "alone", "learned"], rows)


def cost() -> None:
    """Beyond tokenising and matching the query, which the readability signal needs too."""
    seconds = []
    for _, ranking in rescore(*data.material(data.DL19), Reranker(depth=0)):
        head = ranking.candidates
        head.matches  # noqa: B018
        start = time.thread_time()
        learned(head)
        seconds.append(time.thread_time() - start)
    print(f"\nMedian CPU time for 100 passages: {np.median(seconds) * 1000:.2f} ms")


def main() -> None:
    rows = []
    for name in COLLECTIONS:
        judge, blends = data.evaluator(name, [data.RELEVANT]), data.blends(name, "learned")
        bm25 = data.per_query(judge, data.material(name)[0])
        runs = (
            blends.run([0, 0, 0]),
            blends.run(list(RELEVANCE["learned"].weights.values())),
            lightgbm_run(name),
        )
        rows.append(
            [name, len(bm25), bm25.mean(), *(data.change(data.per_query(judge, run), bm25) for run in runs)]
        )
    data.show(["held out", "queries", "BM25", "learned", "default blend", "LightGBM, not shipped"], rows)
    other_first_stages()
    cost()


if __name__ == "__main__":
    main()
