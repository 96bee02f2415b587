import pytest

from rerank.web.judging.verdicts import Rating

expect = pytest.importorskip("playwright.sync_api").expect
MARKUP = "😀 <img src=x onerror=alert(1)> " + "x" * 200


def sign_in(page, name):
    expect(page.get_by_label("Who is judging?")).to_be_focused()
    page.keyboard.type(f"{name}\n")


def test_judging_documents_by_keyboard(visit, serve_judging, study):
    database = study("Otters dig dens.", MARKUP, "Otters eat crabs.", judges=2)
    database.save(Rating(3, "ben", 1, "relevant", 1, 5))
    page = visit(serve_judging(database), width=320)
    text = page.locator("#text")
    sign_in(page, "Ana")
    expect(text).to_have_text("Otters dig dens.")
    page.keyboard.type("r")
    expect(page.locator("#rubric")).to_contain_text("Vivid throughout")
    page.keyboard.type("4\n")
    expect(page.get_by_role("alert")).to_contain_text("answer comprehensibility")
    page.keyboard.type("5\n")
    expect(text).to_have_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert database.ratings()[1] == [Rating(1, "ana", 1, "relevant", 4, 5)]

    page.keyboard.type("b")
    expect(text).to_have_text("Otters dig dens.")
    page.keyboard.type("2")
    page.keyboard.press("Backspace")
    page.keyboard.type("3\n")
    expect(text).to_have_text(MARKUP)
    page.reload()
    expect(text).to_have_text(MARKUP)
    page.keyboard.type("s\n")
    expect(text).to_have_text("Otters eat crabs.")

    page.keyboard.type("r55\n")
    expect(page.locator("#concreteness")).to_contain_text("Others gave 1")
    page.keyboard.type("4\n")
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert [ratings[0] for ratings in database.ratings().values()] == [
        Rating(1, "ana", 1, "relevant", 3, 5),
        Rating(2, "ana", 1, "spam"),
        Rating(3, "ana", 2, "relevant", 4, 5),
    ]


def test_a_snippet_rated_by_mouse_is_kept_on_the_page_until_it_is_saved(visit, serve_judging, study):
    database = study("Home | Otters | Contact", kind="snippets")
    page = visit(serve_judging(database))
    sign_in(page, "Ana")
    page.locator("#readability").get_by_text("2").click()
    page.context.set_offline(True)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.context.set_offline(False)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert database.ratings() == {1: [Rating(1, "ana", readability=2)]}
