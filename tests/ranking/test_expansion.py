import json

import pytest

from rerank import Reranker, RerankError, Scorer, Searcher, rank, read_topics
from rerank.ranking.expansion import suggest_terms

QUERY = "parkinson's disease symptoms"


def test_terms_are_concrete_shared_and_new():
    docs = [
        "The disease brings a tremor, a notion that Boston doctors hold.",
        "In Boston the notion is that tremors, or one tremor, mark such diseases. Bananas help.",
    ]
    assert suggest_terms(rank("disease", docs)) == ["tremor"]


@pytest.mark.parametrize("docs", [[], [""], ["the", "of the"], ["你好", "你好"]])
def test_with_nothing_to_suggest_the_list_is_empty(docs):
    assert suggest_terms(rank("x", docs)) == []


def test_the_sample_suggests_parts_of_the_body(sample_index):
    terms = suggest_terms(Searcher(sample_index).search(QUERY), 8)
    assert len(terms) == 8
    assert {"fingers", "muscles", "hand"} & set(terms)
    assert Scorer().words(terms)["concreteness"].min() >= 3.5


def test_expansion_finds_more_and_still_reranks_for_the_users_query(sample_index):
    plain, expanded = (Searcher(sample_index, expand=expand).search(QUERY, 200) for expand in (False, True))
    assert expanded.added_terms == suggest_terms(plain)
    assert set(expanded.ids) > set(plain.ids)
    assert expanded.candidates.query == QUERY


@pytest.mark.parametrize("depth", [0, 100])
def test_an_expanded_search_is_the_same_for_any_k_and_in_a_run(sample, sample_index, depth):
    searcher, topics = (
        Searcher(sample_index, Reranker(depth=depth), expand=True),
        read_topics(sample / "topics.tsv"),
    )
    for topic, ranking in searcher.search_topics(topics, 50, processes=3):
        assert ranking.ids[:3] == searcher.search(topics[topic], 3).ids
    assert not searcher.search("zzzqqq")


def test_the_command_names_the_terms_and_records_the_choice(cli, sample_index, tmp_path):
    assert "Concrete terms to try: " in cli("search", "--index", sample_index, QUERY).stderr
    assert "Concrete terms added: " in cli("search", "--index", sample_index, QUERY, "--expand").stderr
    cli("search", "--index", sample_index, QUERY, "--rm3", "--output", tmp_path / "run")
    assert json.loads((tmp_path / "run.meta.json").read_text())["bm25"]["rm3"] is True


def test_the_two_kinds_of_expansion_do_not_mix(sample_index):
    with pytest.raises(RerankError, match="choose one"):
        Searcher(sample_index, expand=True, rm3=True)
