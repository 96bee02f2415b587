import pytest

from rerank import Reranker, RerankError, Searcher, read_collection, read_topics

FIRST_STAGE = Reranker(depth=0)


@pytest.fixture
def records(sample):
    return [{"id": each.id, "contents": each.contents} for each in read_collection(sample / "corpus.jsonl")]


def test_it_equals_pyserinis_rm3_on_document_vectors(
    sample, sample_index, records, pyserini_index, lucene_searcher
):
    folder = pyserini_index(records, "-storeDocvectors")
    theirs = lucene_searcher(str(folder))
    theirs.set_bm25(1.2, 0.75)
    theirs.set_rm3()
    for index in (sample_index, folder):
        ours = Searcher(index, FIRST_STAGE, k1=1.2, b=0.75, rm3=True)
        for query in read_topics(sample / "topics.tsv").values():
            expected = [(hit.docid, pytest.approx(hit.score, abs=1e-4)) for hit in theirs.search(query, 20)]
            assert [(hit.id, hit.score) for hit in ours.search(query, 20)] == expected


def test_it_leaves_other_searchers_of_the_index_alone(sample_index):
    plain = Searcher(sample_index, FIRST_STAGE)
    before = plain.search("volcano", 100).ids
    assert len(Searcher(plain.index, FIRST_STAGE, rm3=True).search("volcano", 100)) > len(before) > 0
    assert plain.search("volcano", 100).ids == before


@pytest.mark.parametrize("query", ["", "the", "zzzqqq"])
def test_a_query_that_matches_nothing_finds_nothing(sample_index, query):
    assert not Searcher(sample_index, rm3=True).search(query)


def test_an_index_without_records_or_vectors_is_refused(records, pyserini_index):
    with pytest.raises(RerankError, match="storeDocvectors"):
        Searcher(pyserini_index(records, "-storeContents"), FIRST_STAGE, rm3=True).search("disease")
