import shutil
from contextlib import ExitStack, closing
from threading import Thread

import pytest

from rerank import Document, Searcher, build_index

MARKUP = "<img src=x onerror='window.broken=1'><script>window.broken=1</script>"
AWKWARD = [
    Document(
        "emoji",
        f"😀😀 Legitimacy rests on zebra norms. {MARKUP}\n\n🦓 The zebra ate a red apple by the wooden fence.",
        f"<b>Bold</b> {MARKUP}",
    ),
    Document("../a/b?c=%20#&", "A zebra " + "x" * 300),
    Document("digits", "31337"),
    Document(
        "long",
        "Justice matters.\n\n" * 30 + "The okapi drank from a tin bucket.\n\n" + "Justice matters. " * 6000,
    ),
]


@pytest.fixture(scope="session")
def serve():
    """Run an app on a real loopback port, and return a client of it."""
    httpx = pytest.importorskip("httpx")
    pytest.importorskip("fastapi")
    pytest.importorskip("uvicorn")
    from rerank.web.hosting import Address, server_for, url_of

    running = []
    with ExitStack() as clients:

        def start(app):
            listener, server = Address().listen(), server_for(app)
            running.append((server, Thread(target=server.run, args=[[listener]], daemon=True)))
            client = httpx.Client(base_url=url_of(listener), timeout=60, verify=False, trust_env=False)
            running[-1][1].start()
            return clients.enter_context(client)

        yield start
    for server, _ in running:
        server.should_exit = True
    for _, thread in running:
        thread.join()


@pytest.fixture(scope="session")
def serve_search(serve):
    from rerank.web.api.app import create_app

    return lambda searcher, **options: serve(create_app(searcher, **options))


@pytest.fixture(scope="session")
def searcher(sample_index):
    return Searcher(sample_index)


@pytest.fixture(scope="session")
def api(serve_search, searcher):
    return serve_search(searcher, examples=["why do volcanoes erupt"])


@pytest.fixture(scope="session")
def locked_api(serve_search, searcher):
    return serve_search(searcher, token="open-sesame")


@pytest.fixture(scope="session")
def awkward():
    return {document.id: document for document in AWKWARD}


@pytest.fixture(scope="session")
def awkward_api(serve_search, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward") / "index"
    build_index(AWKWARD, folder)
    return serve_search(Searcher(folder))


@pytest.fixture
def study(tmp_path):
    """Make a judging database with an item for each text."""
    from rerank.web.judging.database import Database, Item

    with ExitStack() as databases:

        def make(*texts, kind="documents", judges=1):
            database = databases.enter_context(closing(Database.create(tmp_path / "study.db", kind)))
            database.add(Item(judges, "q", f"d{n}", "otters", "", text) for n, text in enumerate(texts, 1))
            return database

        yield make


@pytest.fixture
def serve_judging(serve):
    from rerank.web.judging.app import create_app

    return lambda database, **options: serve(create_app(database, **options))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    playwright.expect.set_options(timeout=15_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a server's page. It must throw no error, break no policy and ask no other host for anything."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    page.on(
        "request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url)
    )

    def go(client, path="/", width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(str(client.base_url.join(path)))
        return page

    yield go
    page.close()
    assert not faults
