from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rerank import Document, Reranker, RerankError, Searcher, build_index, evaluate, read_topics

FIRST_STAGE = Reranker(depth=0)


def listed(ranking):
    return list(zip(ranking.ids, ranking.scores.tolist(), strict=True))


def theirs(searcher, query, k):
    return [(hit.docid, hit.score) for hit in searcher.search(query, k)]


def test_ids_order_and_scores_are_pyserinis_even_in_long_ties(tmp_path, lucene_searcher):
    random = np.random.default_rng(0)
    vocabulary = ["cat", "dog", "fish", "bird", "café", "😀"]
    documents = [
        Document(
            f"{random.choice(['d', 'é', '😀', 'ｚ'])}{number}",
            " ".join(random.choice(vocabulary, random.integers(1, 6))),
        )
        for number in random.permutation(3000)
    ]
    build_index(documents, tmp_path / "index")
    ours, pyserini = (
        Searcher(tmp_path / "index", FIRST_STAGE, k1=1.2, b=0.75),
        lucene_searcher(str(tmp_path / "index")),
    )
    pyserini.set_bm25(1.2, 0.75)
    for query in ["cat", "dog dog fish", "café 😀", "the"]:
        for k in (1, 10, 1000, 5000):
            assert listed(ours.search(query, k)) == theirs(pyserini, query, k)


@pytest.mark.parametrize(
    ("name", "measure", "published"),
    [("scifact", "nDCG@10", 0.6789), ("nfcorpus", "nDCG@10", 0.3218), ("cacm", "AP", 0.3123)],
)
def test_anserinis_published_figures(data, tmp_path, cli, lucene_searcher, name, measure, published):
    folder, index, run = data / "collections" / name, tmp_path / "index", tmp_path / "run.txt"
    cli("index", "--input", folder / "corpus.jsonl.gz", "--index", index)
    cli("search", "--index", index, "--topics", folder / "topics.tsv", "--output", run, "--depth", 0)
    assert round(evaluate([run], folder / "qrels.txt").means["run.txt"][measure], 4) == published

    ours, pyserini = Searcher(index, FIRST_STAGE), lucene_searcher(str(index))
    for query in list(read_topics(folder / "topics.tsv").values())[:40]:
        assert listed(ours.search(query, 1000)) == theirs(pyserini, query, 1000)


def test_awkward_queries(sample_index):
    searcher = Searcher(sample_index)
    assert [len(searcher.search(query)) for query in ("", "the of", "\ud83d")] == [0, 0, 0]
    assert (
        len(searcher.search(" ".join(f"term{number}" for number in range(2000)) + " disease", np.int64(3)))
        == 3
    )
    with pytest.raises(RerankError, match="at least one hit"):
        searcher.search("disease", 0)
    with pytest.raises(RerankError, match="not a string"):
        searcher.search(None)


def test_fewer_hits_are_the_top_of_more(sample_index):
    searcher = Searcher(sample_index)
    assert (
        listed(searcher.search("disease symptoms", 3))
        == listed(searcher.search("disease symptoms", 1000))[:3]
    )


def test_threads_may_share_a_searcher(sample, sample_index):
    searcher, queries = Searcher(sample_index), list(read_topics(sample / "topics.tsv").values()) * 10
    with ThreadPoolExecutor(8) as pool:
        at_once = list(pool.map(lambda query: listed(searcher.search(query, 50)), queries))
    assert at_once == [listed(searcher.search(query, 50)) for query in queries]
