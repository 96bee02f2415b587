"""Section 5.3: do concrete queries find concrete documents? On DL 2019, with BM25 over all of MS MARCO."""

import pandas as pd

from eval.tanaka import published
from eval.tanaka.output import OUTPUT, show
from rerank import Models, read_run, read_topics
from rerank.evaluation.output.queries import save_plot, table
from rerank.evaluation.queries import predict_queries
from rerank.training.data import data_path


def study() -> None:
    folder = data_path("collections/trec-dl-2019")
    probabilities = {"published": list(published.QUERY_PROBABILITIES.values())}
    for name, models in {"paper": Models("tanaka"), "default": Models()}.items():
        prediction = predict_queries(
            read_topics(folder / "topics.tsv"),
            folder / "corpus.jsonl.gz",
            read_run(folder / "run.bm25-full-msmarco.top100.txt"),
            labels=data_path("labels/trec-dl-2019.concreteness.qrels"),
            qrels=folder / "qrels.txt",
            rel_threshold=2,
            models=models,
        )
        show(f"Section 5.3, with the {name} model\n", table(prediction, per_query=False))
        save_plot(prediction, OUTPUT / f"tanaka-queries-{name}.png")
        counts = prediction.contingencies["concreteness"]
        probabilities[f"{name} model"] = [counts.p_concrete, counts.p_abstract]
    show(
        "Section 5.3, from a query's words", pd.DataFrame(probabilities, list(published.QUERY_PROBABILITIES))
    )
    print("Wrote eval/output/tanaka-queries-*.png")
