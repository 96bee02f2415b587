"""Section 5.2.2: table 8, each method's order of a query's labelled passages on DL 2019."""

import pandas as pd

from eval.tanaka import judged, published
from eval.tanaka.documents import METHODS
from eval.tanaka.output import beside, show
from rerank.evaluation import Labels, evaluate

DRAWS = 50
MEASURES = {name: f"concreteness-order:{name.replace('MAP', 'AP')}" for name in published.TABLE_8}


def at_most_ten(passages: pd.DataFrame) -> pd.DataFrame:
    """Lists as short as the paper's. Each random draw of a query's passages becomes a query of its own."""
    draws = (passages.sample(frac=1, random_state=seed).groupby("query").head(10) for seed in range(DRAWS))
    return pd.concat(draw.assign(query=draw["query"] + f".{seed}") for seed, draw in enumerate(draws))


def measured(passages: pd.DataFrame, threshold: int) -> tuple[pd.DataFrame, list[int]]:
    """Each method's means, and how many lists each measure had something to find in."""
    lists = passages.set_index("id").groupby("query")

    def by_query(column: str) -> dict:
        return {query: values.to_dict() for query, values in lists[column]}

    runs = {method: by_query(method) for method in METHODS}
    labels = Labels(by_query("concreteness"))
    evaluation = evaluate(runs, labels=labels, measures=MEASURES.values(), label_threshold=threshold)
    table = pd.DataFrame({"a random order": evaluation.random} | evaluation.means).T
    counts = [len(evaluation.per_query[METHODS[0]][key]) for key in MEASURES.values()]
    return table[list(MEASURES.values())].set_axis(list(MEASURES), axis=1), counts


def study() -> None:
    passages = judged.passages()
    for name, lists in (
        ("all of a query's passages", passages),
        (f"{DRAWS} draws of at most 10", at_most_ten(passages)),
    ):
        (table, counts), (lenient, lenient_counts) = measured(lists, 4), measured(lists, 3)
        table.insert(1, "MAP from 3", lenient.MAP)
        show(
            f"Table 8, {name}: MAP over {counts[0]:,} lists with a label of 4 or more, "
            f"or {lenient_counts[0]:,} with 3 or more; nDCG over {counts[1]:,}",
            beside(table, published.TABLE_8),
        )
