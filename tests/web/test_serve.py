import sys

import pytest

from eval.servers import started

pytest.importorskip("uvicorn")
httpx = pytest.importorskip("httpx")


def test_with_no_index_it_serves_the_sample_and_cleans_up(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with started("serve", "--concreteness", "0.33") as (url, process):
        assert url.startswith("http://127.0.0.1:")
        answer = httpx.get(f"{url}/search?query=volcanoes", trust_env=False, timeout=60).json()
        assert answer["hits"]
        assert answer["settings"]["concreteness"] == 0.33
        assert list(tmp_path.glob("*/index"))
    assert process.returncode == 0
    assert not list(tmp_path.glob("*/index"))


def test_another_address_needs_a_token(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("RERANK_TOKEN", "")
    result = cli("judge", "serve", tmp_path / "none.db", "--host", "0.0.0.0", exit_code=1)
    assert "RERANK_TOKEN" in result.stderr


def test_a_port_in_use_is_named(cli, api):
    assert "choose another --port" in cli("serve", "--port", api.base_url.port, exit_code=1).stderr


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "'web' extra" in cli("serve", exit_code=1).stderr


def test_many_clients_get_the_librarys_answers(api, searcher):
    from eval.server_load import cases, load, verdict

    requests = cases(searcher)
    outcomes = load(str(api.base_url), requests, clients=32, seconds=2)
    assert {each.verdict for each in outcomes} == {"right"}
    assert verdict(api, requests[0]._replace(rows=requests[3].rows)) == "wrong"
