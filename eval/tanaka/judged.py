"""The two model-labelled sets that stand in for the paper's 305 judged pages, scored by every method."""

from functools import cache

import pandas as pd

from eval.tanaka.baselines import baselines
from rerank import Models, Scorer, read_collection
from rerank.evaluation import read_labels
from rerank.formats import read_records
from rerank.training.data import data_path

LABELS = ("concreteness", "comprehensibility")
DEFAULT_MODEL = "our default model"


@cache
def pages() -> pd.DataFrame:
    """Wikipedia articles and web pages, cut to two paragraphs or whole. For testing only."""
    return _scored(pd.DataFrame(record for _, record in read_records(data_path("labels/documents.jsonl.gz"))))


@cache
def passages() -> pd.DataFrame:
    """The relevant passages of TREC Deep Learning 2019, with their `query`."""
    concreteness, comprehensibility = (
        read_labels(data_path(f"labels/trec-dl-2019.{name}.qrels")).by_query for name in LABELS
    )
    collection = read_collection(data_path("collections/trec-dl-2019/corpus.jsonl.gz"))
    texts = {document.id: document.contents for document in collection}
    rows = [
        (query, id, texts[id], label, comprehensibility[query][id])
        for query, labels in concreteness.items()
        for id, label in labels.items()
    ]
    return _scored(pd.DataFrame(rows, columns=["query", "id", "text", *LABELS]))


def _scored(table: pd.DataFrame) -> pd.DataFrame:
    texts = list(table.text)
    paper = Scorer(Models("tanaka")).documents(texts)
    scores = baselines(texts).assign(average=paper["concreteness_avg"], maximum=paper["concreteness_max"])
    scores[DEFAULT_MODEL] = Scorer().documents(texts)["concreteness"]
    # A text with no noun has no score, and takes the mean, as it does in a ranking.
    return table.join(scores.fillna(scores.mean()))
