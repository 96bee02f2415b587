import pytest

from rerank import Reranker

expect = pytest.importorskip("playwright.sync_api").expect
QUERY = "why do volcanoes erupt"


def titles(searcher, count=10, query=QUERY, **settings):
    return [hit.document.title for hit in searcher.search(query, count, Reranker(**settings))]


def test_searching_by_keyboard_alone(visit, api, searcher):
    page = visit(api)
    reranked = page.locator("#reranked h3")
    expect(page.locator("#examples button")).to_have_text([QUERY])
    page.keyboard.type(f"{QUERY}\n")
    expect(reranked).to_have_text(titles(searcher))
    expect(page.locator("#first h3")).to_have_text(titles(searcher, depth=0))

    page.get_by_role("slider", name="Concreteness").press("Home")
    expect(reranked).to_have_text(titles(searcher, concreteness=-2))
    page.reload()
    expect(reranked).to_have_text(titles(searcher, concreteness=-2))
    page.get_by_role("button", name="Reset").press("Enter")
    expect(reranked).to_have_text(titles(searcher))

    reranked.first.locator("button").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(searcher.search(QUERY)[0].document.text[:40])
    page.keyboard.press("Escape")
    expect(reranked.first.locator("button")).to_be_focused()

    page.get_by_role("button", name="More results").press("Enter")
    expect(reranked).to_have_text(titles(searcher, 20))
    term = page.locator("#suggested button").first
    longer = f"{QUERY} {term.inner_text().removeprefix('+ ')}"
    term.press("Enter")
    expect(reranked).to_have_text(titles(searcher, query=longer))
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value(QUERY)

    page.get_by_role("combobox").press("n")
    expect(reranked).to_have_text(titles(searcher, relevance="none"))
    page.keyboard.type("/qqqq\n")
    expect(page.get_by_text("No document matches")).to_be_visible()


def test_awkward_documents_stay_text_at_phone_width(visit, awkward_api, awkward):
    page = visit(awkward_api, "/?q=zebra 31337", width=320)
    hit = page.locator("#reranked [data-id=emoji]")
    expect(hit.locator("h3")).to_have_text(awkward["emoji"].title)
    assert set(hit.locator("mark").all_inner_texts()) == {"zebra"}
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    hit.locator("button").click()
    expect(page.locator(".paragraph .text")).to_have_text(awkward["emoji"].text.split("\n\n"))
    assert "fence" in page.locator(".best .word.concrete").all_inner_texts()
    assert "Legitimacy" in page.locator(".word.abstract").all_inner_texts()
    assert page.locator("main img, main script, main b, dialog img, dialog script, dialog b").count() == 0
    page.get_by_role("button", name="Close").click()

    expect(page.locator("#first")).to_be_hidden()
    page.locator(".switch").get_by_text("BM25").click()
    for id in ("digits", "../a/b?c=%20#&"):
        page.locator("#first").get_by_role("button", name=id).click()
        expect(page.locator("#document .text")).to_have_text([awkward[id].text])
        page.keyboard.press("Escape")


def test_the_most_concrete_paragraph_of_a_long_document_is_a_key_away(visit, awkward_api):
    page = visit(awkward_api, "/?q=okapi")
    page.locator("#reranked button").press("Enter")
    page.locator(".jump").press("Enter")
    expect(page.locator(".best")).to_be_in_viewport()
    expect(page.locator(".best")).to_contain_text("okapi")
    expect(page.locator("#document .body > p")).to_contain_text("The first 100,000 of")


def test_the_page_asks_for_the_token(visit, locked_api):
    page = visit(locked_api, f"/?q={QUERY}")
    for heading, token in (("needs its token", "wrong"), ("not right", "open-sesame")):
        expect(page.get_by_role("dialog")).to_contain_text(heading)
        page.keyboard.type(f"{token}\n")
    expect(page.locator("#reranked li")).to_have_count(10)
