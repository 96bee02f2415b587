import pytest

pytest.importorskip("fastapi")
from rerank.web.guard import MAX_BODY, is_loopback

BODY = {"query": "brick", "documents": ["A red brick."]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Host": "127.0.0.1.site.example", "Sec-Fetch-Site": "same-origin"},
        {"Host": "[broken"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"},
    ],
)
def test_other_sites_are_refused(api, headers):
    for response in (
        api.post("/v1/rerank", json=BODY, headers=headers),
        api.get("/settings", headers=headers),
    ):
        assert response.status_code == 403
        assert "this server" in response.json()["detail"]


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:8000", "127.0.0.1"])
def test_its_own_page_is_answered_under_any_loopback_name(api, host):
    assert api.post("/v1/rerank", json=BODY, headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_a_link_from_another_site_opens_the_page_but_no_frame(api):
    response = api.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert response.is_success
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("given", [b"Bearer", b"Bearer wrong", b"Basic open-sesame", "Bearer é".encode()])
def test_a_token_guards_all_but_the_page_and_health(locked_api, given):
    headers = {b"Authorization": given}
    assert locked_api.post("/v2/rerank", json=BODY, headers=headers).status_code == 401
    for path in ("/search?query=tide", "/document?id=d001", "/settings", "/openapi.json"):
        assert locked_api.get(path, headers=headers).status_code == 401
    for path in ("/", "/pages/search.js", "/health"):
        assert locked_api.get(path).is_success


def test_with_the_token_any_name_will_do_but_no_other_origin(locked_api):
    headers = {"Authorization": "Bearer open-sesame", "Host": "search.example"}
    assert locked_api.get("/settings", headers=headers).is_success
    assert locked_api.get("/settings", headers=headers | {"Origin": "http://site.example"}).status_code == 403


def test_only_the_pages_folder_is_served(api):
    assert api.get("/pages/%2e%2e/guard.py").status_code == 404


def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(api):
    chunks = [b" " * (MAX_BODY // 2)] * 2 + [b"{}"]
    for content in (b"".join(chunks), iter(chunks)):
        response = api.post("/v1/rerank", content=content, headers={"Content-Type": "application/json"})
        assert response.status_code == 413
        assert f"{MAX_BODY:,} bytes" in response.json()["detail"]


def test_only_loopback_goes_without_a_token():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(is_loopback, ["0.0.0.0", "", "::", "0", "192.0.2.1", "search.example"]))
