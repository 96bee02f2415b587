"""Concrete-term expansion against RM3, each with and without the default reranker."""

from pathlib import Path
from tempfile import TemporaryDirectory

from eval import ranking_data as data
from rerank import Index, Reranker, Searcher, build_index
from rerank.ranking.results import as_run

WAYS = {"--expand": {"expand": True}, "--rm3": {"rm3": True}}


def rows(name: str, index: Index) -> list[list]:
    measures = [data.RELEVANT, "R@100", *[data.CONCRETE] * (name == data.DL19)]
    judge, topics = data.evaluator(name, measures), data.material(name)[1]
    rerankers = {"none": Reranker(depth=0), "default": Reranker(models=data.models_without(name))}
    found = []
    for label, reranker in rerankers.items():
        searchers = (Searcher(index, reranker, **way) for way in [{}, *WAYS.values()])
        runs = [as_run(searcher.search_topics(topics, 100)) for searcher in searchers]
        for measure in measures:
            plain, *others = (data.per_query(judge, run, measure) for run in runs)
            found.append([name, measure, label, plain.mean(), *(data.change(each, plain) for each in others)])
    return found


def main() -> None:
    table = []
    for name in (data.DL19, *data.SMALL):
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            build_index(data.material(name)[2], Path(scratch, "index"), threads=1)
            table += rows(name, Index(Path(scratch, "index")))
    data.show(["collection", "measure", "reranker", "no expansion", *WAYS], table)


if __name__ == "__main__":
    main()
