import pytest

from eval.servers import started
from rerank.web.judging.verdicts import Rating

httpx = pytest.importorskip("httpx")
RATING = {"item": 1, "judge": "ana", "relevance": "relevant", "concreteness": 4, "comprehensibility": 5}


def test_a_task_hides_where_it_came_from(serve_judging, study):
    assert serve_judging(study("Otters dig.")).get("/api/next?judge=ana").json() == {
        "task": {
            "item": 1,
            "look": 1,
            "query": "otters",
            "title": "",
            "text": "Otters dig.",
            "yours": None,
            "others": [],
        },
        "rated": 0,
        "left": 1,
    }


def test_a_rating_sent_twice_under_two_spellings_counts_once(serve_judging, study):
    database = study("one", judges=2)
    client = serve_judging(database)
    for name in ("Zoë", " zoe\u0308 "):
        assert client.post("/api/ratings", json=RATING | {"judge": name}).json()["rated"] == 1
    assert database.ratings() == {1: [Rating(1, "zoë", 1, "relevant", 4, 5)]}


def test_bad_ratings_are_refused_and_nothing_is_saved(serve_judging, study):
    database = study("one")
    client = serve_judging(database)
    for fields, detail in [
        ({"concreteness": 6}, "concreteness"),
        ({"concreteness": True}, "concreteness"),
        ({"concreteness": None}, "lacks concreteness"),
        ({"readability": 3}, "not rated for readability"),
        ({"relevance": 2}, "'spam', 'neutral' or 'relevant'"),
        ({"item": 2}, "no item 2"),
        ({"item": 10**30}, "item"),
        ({"look": 2}, "look 2"),
        ({"judge": " "}, "a name"),
    ]:
        response = client.post("/api/ratings", json=RATING | fields)
        assert response.status_code == 422
        assert detail in response.json()["detail"]
    assert (
        client.post("/api/ratings", json=RATING, headers={"Origin": "http://site.example"}).status_code == 403
    )
    assert database.ratings() == {}


def test_a_rating_that_cannot_be_written_is_not_acknowledged(serve_judging, study):
    database = study("one")
    client = serve_judging(database)
    database.path.unlink()
    response = client.post("/api/ratings", json=RATING)
    assert response.status_code == 503
    assert "study.db cannot be used" in response.json()["detail"]


def test_ratings_survive_kill_9_and_work_resumes(serve_judging, study):
    database = study("one", "two", "three")
    with started("judge", "serve", database.path) as (url, process):
        for item in (1, 2):
            httpx.post(f"{url}/api/ratings", json=RATING | {"item": item}, trust_env=False, timeout=60)
        process.kill()
    turn = serve_judging(database).get("/api/next?judge=ana").json()
    assert (turn["rated"], turn["task"]["text"]) == (2, "three")
