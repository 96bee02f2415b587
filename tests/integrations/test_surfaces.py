"""Every plug-in gives the library's scores."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from rerank import Reranker, RerankError, Scorer, Searcher, read_collection, read_topics
from rerank.errors import require
from rerank.integrations.pyserini import RerankingSearcher
from rerank.integrations.sklearn import DocumentSignals, SnippetSignals, WordSignals

QUERY = "symptoms of parkinson's disease"
TEXTS = ["A red brick.", "Justice matters.", "The dog ran up the hill."]


def expected(index, k=100, **options):
    return [(hit.id, hit.score) for hit in Searcher(index, **options).search(QUERY, k)]


def listed(hits):
    return [(hit.docid, hit.score) for hit in hits]


def test_a_wrapped_lucene_searcher(sample_index, lucene_searcher):
    theirs = lucene_searcher(str(sample_index))
    wrapped = RerankingSearcher(theirs)
    assert listed(wrapped.search(QUERY)) == expected(sample_index, 10)
    assert listed(wrapped.search(QUERY, 100, remove_dups=True)) == expected(sample_index)
    assert listed(wrapped.rerank(QUERY, theirs.search(QUERY, 100))) == expected(sample_index)

    wrapped.set_bm25(1.5, 0.9)
    found = wrapped.batch_search([QUERY, "the"], ["a", "b"], k=5, threads=2)
    assert {qid: listed(hits) for qid, hits in found.items()} == {
        "a": expected(sample_index, 5, k1=1.5, b=0.9),
        "b": [],
    }
    best = found["a"][0]
    assert (
        best.lucene_document.get("id") == theirs.doc(best.lucene_docid).docid() == best.hit.id == best.docid
    )


def test_the_wrapper_keeps_the_searchers_own_scoring(sample_index, lucene_searcher):
    theirs = lucene_searcher(str(sample_index))
    wrapped = RerankingSearcher(theirs, Reranker(depth=0))
    for change in (theirs.set_qld, lambda: theirs.object.set_rm3("JsonCollection")):
        before = listed(wrapped.search(QUERY, 20))
        change()
        assert before != listed(wrapped.search(QUERY, 20)) == listed(theirs.search(QUERY, 20))


def test_a_wrapped_searcher_over_pyserinis_own_index(sample, sample_index, pyserini_index, lucene_searcher):
    records = [
        {"id": each.id, "contents": each.contents} for each in read_collection(sample / "corpus.jsonl")
    ]
    wrapped = RerankingSearcher(lucene_searcher(str(pyserini_index(records, "-storeRaw"))))
    assert listed(wrapped.search(QUERY, 100)) == expected(sample_index)


def test_scikit_learn_transformers():
    scorer = Scorer()
    frame = clone(DocumentSignals()).set_output(transform="pandas").fit_transform(pd.Series([*TEXTS, None]))
    for name, values in scorer.documents([*TEXTS, ""]).items():
        np.testing.assert_array_equal(frame[name], values)
    assert WordSignals().transform(["brick"])[0, 0] == scorer.words(["brick"])["concreteness"][0]
    snippets = SnippetSignals().transform([("brick", text) for text in TEXTS])
    np.testing.assert_array_equal(snippets[:, 0], scorer.snippets(TEXTS, "brick")["readability"])
    assert make_pipeline(DocumentSignals(), LinearRegression()).fit(TEXTS, [5, 1, 4]).predict(
        TEXTS
    ) == pytest.approx([5, 1, 4])
    with pytest.raises(RerankError, match="query, text"):
        SnippetSignals().transform(TEXTS)


def test_importing_the_package_loads_nothing_heavy():
    program = (
        "import sys, rerank; assert not {'numpy', 'lightgbm'} & set(sys.modules);"
        "rerank.rank('q', ['a']); assert 'jnius' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_missing_extra_is_named():
    with pytest.raises(RerankError, match="'dask' extra"):
        require("no_such_module", "dask")


class TestPyTerrier:
    @pytest.fixture
    def pt(self):
        return pytest.importorskip("pyterrier", reason="needs the pyterrier extra")

    @pytest.fixture
    def ours(self, pt):
        import rerank.integrations.pyterrier

        return rerank.integrations.pyterrier

    @pytest.fixture
    def bm25(self, ours, sample_index):
        return ours.Retrieve(Searcher(sample_index, Reranker(depth=0)))

    @pytest.mark.parametrize("name", ["Retrieve", "Rerank", "Signals", "Snippets"])
    def test_conformance(self, pt, ours, bm25, name, monkeypatch):
        import unittest

        from pyterrier.testing import transformer_test_class

        monkeypatch.setattr(
            pt.documentation, "objects_inv", dict
        )  # It would fetch links to PyTerrier's manual.
        monkeypatch.setenv("PT_TEST_TRANSFORMER_REPORTS", "0")
        case = transformer_test_class(lambda: bm25 if name == "Retrieve" else getattr(ours, name)())
        result = unittest.defaultTestLoader.loadTestsFromTestCase(case).run(unittest.TestResult())
        assert (result.testsRun, result.errors, result.failures) == (2, [], [])

    def test_a_pipeline_gives_the_librarys_hits_and_leaves_its_input(self, ours, bm25, sample_index):
        first = bm25.search(QUERY).sample(frac=1, random_state=0)
        before = first.copy()
        results = (ours.Rerank() >> ours.Signals() >> ours.Snippets())(first)
        pd.testing.assert_frame_equal(first, before)
        hits = Searcher(sample_index).search(QUERY, 1000)
        assert results[["docno", "score", "rank"]].values.tolist() == [
            [h.id, h.score, h.rank - 1] for h in hits
        ]
        assert [list(each) for each in results["features"]] == [list(hit.signals.values()) for hit in hits]
        assert "parkinson" in results["summary"][0].lower()

    def test_an_experiment(self, pt, ours, bm25, sample):
        topics = pd.DataFrame(read_topics(sample / "topics.tsv").items(), columns=["qid", "query"])
        labels = pt.io.read_qrels(str(sample / "concreteness.qrels"))
        table = pt.Experiment(
            [bm25, bm25 >> ours.Rerank()], topics, labels, ["ndcg_cut_10"], baseline=0, plan="tree"
        )
        assert table["ndcg_cut_10"][1] > table["ndcg_cut_10"][0]
