import numpy as np
import pytest

from rerank import Reranker, Scorer
from rerank.ranking.expansion import suggest_terms

QUERY = "why do volcanoes erupt"


def test_search_gives_the_librarys_hits(api, searcher):
    request = {"query": QUERY, "hits": 12, "concreteness": 1.5, "depth": 8, "compare": True, "suggest": 3}
    answer = api.post("/search", json=request).json()
    reranker = Reranker(concreteness=1.5, depth=8)
    ranking = searcher.search(QUERY, 12, reranker)
    assert answer["settings"] == reranker.settings
    assert answer["concreteness"] == Scorer().queries([QUERY])["concreteness"][0]
    assert answer["suggestions"] == suggest_terms(ranking, 3)
    for found, hit in zip(answer["hits"], ranking, strict=True):
        for field in ("id", "rank", "move", "score", "parts", "signals"):
            assert found[field] == getattr(hit, field)
        assert found["snippet"]["text"] == hit.snippet.text
    assert [each["id"] for each in answer["first_stage"]] == searcher.search(QUERY, 12, Reranker(depth=0)).ids
    assert sorted(answer["first_stage"], key=lambda each: each["rank"]) == answer["hits"]
    assert api.get("/search", params=request).json() == answer


@pytest.mark.parametrize("query", ["", "the", "😀"])
def test_a_query_with_no_hits(api, query):
    answer = api.post("/search", json={"query": query, "compare": True, "suggest": 3}).json()
    assert answer["hits"] == answer["first_stage"] == answer["suggestions"] == []


def test_a_query_of_many_terms_is_answered(api):
    assert api.post("/search", json={"query": " ".join(f"w{n}" for n in range(2000)) + " lava"}).json()[
        "hits"
    ]


@pytest.mark.parametrize("fields", [{"hits": 101}, {"depth": 1001}, {"concretness": 1}, {"models": "mine"}])
def test_a_bad_field_is_named(api, fields):
    assert api.post("/search", json={"query": QUERY} | fields).json()["detail"].startswith(*fields)


@pytest.mark.parametrize("kind", ["words", "documents", "queries", "snippets"])
@pytest.mark.parametrize("texts", [["brick", "Justice matters.", "", "😀"], []])
def test_scores_are_the_scorers(api, kind, texts):
    more = {"queries": ["justice"] * len(texts)} if kind == "snippets" else {}
    results = api.post(f"/score/{kind}", json={"texts": texts} | more).json()["results"]
    for name, column in getattr(Scorer(), kind)(texts, **more).items():
        assert [row[name] for row in results] == [None if np.isnan(value) else value for value in column]


def test_a_documents_offsets_count_code_points(awkward_api):
    found = awkward_api.get("/document", params={"id": "emoji"}).json()
    words = {found["text"][word["start"] : word["end"]]: word["concreteness"] for word in found["words"]}
    assert words["fence"] > words["Legitimacy"]
    assert "The" not in words
    assert found["most_concrete"] == 1


def test_any_id_is_found_and_a_long_text_is_cut(awkward_api, awkward):
    for id, document in awkward.items():
        found = awkward_api.get("/document", params={"id": id}).json()
        assert (found["text"], found["length"]) == (document.text[:100_000], len(document.text))
    assert awkward_api.get("/document", params={"id": "absent"}).status_code == 404


def test_health_and_openapi(api):
    assert api.get("/health").json() == {"status": "ok"}
    assert {"/v1/rerank", "/v2/rerank", "/search", "/score/{kind}"} <= set(
        api.get("/openapi.json").json()["paths"]
    )
