"""Learned relevance and the default blend against BM25, on each collection held out from training in turn."""

import numpy as np

from eval import ranking_data as data
from rerank.ranking.relevance import RELEVANCE
from rerank.signals.model_file import Trees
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


if __name__ == "__main__":
    main()
