import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rerank

pytest.importorskip("fastapi")
from rerank.web.api.schemas import MAX_DOCUMENTS
from rerank.web.api.service import unit_scores

QUERY = "what is a brick"
DOCS = ["Justice matters.", "A red brick.", "", "😀", "Brick is a category of construction material."]


def post(api, **fields):
    body = json.dumps({"query": QUERY, "documents": DOCS} | fields)
    return api.post("/v1/rerank", content=body, headers={"Content-Type": "application/json"})


def pairs(results):
    return [(each["index"], each["score"]) for each in results]


def expected(docs=DOCS, **settings):
    return [(hit.index, hit.score) for hit in rerank.rank(QUERY, docs, **settings)]


@pytest.mark.parametrize(
    "fields", [{}, {"scores": [1, 2, 3, 4, 9]}, {"concreteness": -2, "readability": 0}, {"relevance": "none"}]
)
def test_http_gives_the_librarys_scores(api, fields):
    assert pairs(post(api, **fields).json()["results"]) == expected(**fields)


def test_every_kind_on_offer_can_be_named_as_the_model(api):
    for kind in api.get("/settings").json()["relevance"]:
        assert pairs(post(api, model=kind).json()["results"]) == expected(relevance=kind)


def test_a_request_cannot_choose_what_is_loaded(api, tmp_path):
    assert "one of" in post(api, relevance="cross-encoder").json()["detail"]
    answer = post(api, model=str(tmp_path), models=str(tmp_path), cross_encoder=str(tmp_path)).json()
    assert pairs(answer["results"]) == expected()


def test_the_servers_own_weights_are_the_defaults(serve_search, sample_index):
    api = serve_search(rerank.Searcher(sample_index, rerank.Reranker(relevance="none", concreteness=-1)))
    assert pairs(post(api, readability=2).json()["results"]) == expected(
        relevance="none", concreteness=-1, readability=2
    )


def test_the_last_of_many_documents_can_come_first(api):
    results = post(api, documents=[DOCS[0]] * 300 + [DOCS[1]], relevance="none").json()["results"]
    assert results[0]["index"] == 300
    assert all(a["relevance_score"] > b["relevance_score"] for a, b in pairwise(results))


def test_coheres_clients(locked_api):
    cohere = pytest.importorskip("cohere", minversion="5.11", reason="needs a cohere that has ClientV2")
    options = {"base_url": str(locked_api.base_url).rstrip("/"), "httpx_client": locked_api}
    order = [index for index, _ in expected()]

    second = cohere.ClientV2("open-sesame", **options).rerank(
        model="rerank-v3.5", query=QUERY, documents=DOCS
    )
    assert [each.index for each in second.results] == order
    first = cohere.Client("open-sesame", **options).rerank(
        query=QUERY, documents=[{"text": text} for text in DOCS], top_n=2, return_documents=True
    )
    assert [each.document.text for each in first.results] == [DOCS[index] for index in order[:2]]
    assert [each.relevance_score for each in first.results] == [
        each.relevance_score for each in second.results[:2]
    ]
    with pytest.raises(cohere.UnauthorizedError):
        cohere.ClientV2("wrong", **options).rerank(model="any", query=QUERY, documents=DOCS)


def test_jinas_clients_get_a_model_and_usage(api):
    answer = post(api, model="jina-reranker", documents=["A red brick."], top_n=5).json()
    assert (answer["model"], answer["usage"]) == ("jina-reranker", {"total_tokens": 3})
    assert "document" not in answer["results"][0]


def test_no_documents_and_half_an_emoji(api):
    assert post(api, documents=[]).json()["results"] == []
    answer = post(api, query="cut \ud83d", documents=["brick \ud83d"], return_documents=True).json()
    assert answer["results"][0]["document"] == {"text": "brick \ufffd"}


@pytest.mark.parametrize(
    ("fields", "detail"),
    [
        ({"documents": ["a"] * (MAX_DOCUMENTS + 1)}, f"at most {MAX_DOCUMENTS}"),
        ({"documents": ["a", {"body": "b"}]}, "documents.1"),
        ({"query": "a" * 100_001}, "at most 100000"),
        ({"query": None}, "query"),
        ({"top_n": 0}, "top_n"),
        ({"rank_fields": ["title"]}, "rank_fields"),
        ({"scores": [1]}, "one for each"),
        ({"concreteness": float("nan")}, "finite"),
        ({"concreteness": 1e30}, "weight"),
    ],
)
def test_a_bad_request_gets_one_line(api, fields, detail):
    response = post(api, **fields)
    assert response.status_code == 422
    assert detail in response.json()["detail"]


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 100_000])
def test_a_body_that_is_no_json_object_is_refused(api, body):
    response = api.post("/v2/rerank", content=body, headers={"Content-Type": "application/json"})
    assert response.is_client_error
    assert isinstance(response.json()["detail"], str)


@given(st.lists(st.floats(-1e9, 1e9), max_size=30), st.integers(1, 30), st.floats(-1e6, 1e6))
def test_unit_scores_fall_strictly_even_as_float32(scores, repeats, weight):
    unit = unit_scores(np.sort(scores * repeats)[::-1], rerank.Reranker(concreteness=weight)).astype(
        np.float32
    )
    assert ((unit > 0) & (unit <= 1)).all()
    assert (np.diff(unit) < 0).all()


def test_a_middling_document_scores_a_half():
    reranker = rerank.Reranker(concreteness=1, readability=0, comprehensibility=0)
    assert unit_scores(np.array([5, 3, 1]), reranker).tolist() == [0.75, 0.5, 0.25]
