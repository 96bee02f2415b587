import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.text.html import MAX_TAGS, MAX_WIDTH, main_text, page_title

PARAGRAPHS = [
    f"On day {day} the mason carried red bricks up the ladder, laid them, and wiped the wet mortar away."
    for day in range(5)
]
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
MENU = "<ul><li><a href=/>Home</a><li><a href=/shop>Shop</a></ul>"


def test_a_page_is_reduced_to_its_article():
    page = (
        "<?xml version='1.0' encoding='latin-1'?><html><head><title>Site</title></head><body>"
        f"<div class=menu>{MENU}</div><article><h2>The café’s wall</h2>{ARTICLE}"
        "<ul><li>Sand<li>Li<b>me</b></ul>"
        "<table><tr><td>Red<td>Blue</table></article>"
        "<div id=footer>Cookies</div><script>x()</script></body></html>"
    )
    assert main_text(page).split("\n\n") == ["The café’s wall", *PARAGRAPHS, "Sand", "Lime", "Red", "Blue"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (ARTICLE, "\n\n".join(PARAGRAPHS)),
        ("<h1>Hi</h1>A <b>red</b>\n brick<br>fell &amp; broke", "Hi\n\nA red brick\n\nfell & broke"),
        (f"<nav>{MENU}</nav><p>Short.</p><footer>Legal</footer>", "Short."),
        (f"<nav>{MENU}</nav>", "Home\n\nShop"),
        ("Plain text,\nwrapped.\n\nMore &gt; less.", "Plain text, wrapped.\n\nMore > less."),
        ("<p>1 < 2 &lt;script&gt;</p><script>alert(1)</script><!-- note -->", "1 < 2 <script>"),
        ("<p>a\x00b\ud800c</p>", "a b c"),
        ("<!-- nothing -->", ""),
        ("", ""),
    ],
)
def test_fragments_and_menus(html, text):
    assert main_text(html) == text


def test_broken_attributes_do_no_harm():
    assert PARAGRAPHS[0] in main_text(f"<!DOCTYPE htm,><html><he htm,><body 1=2><o:p>{ARTICLE}")


@pytest.mark.parametrize(("start", "end"), [("<div>", "</div>"), ("<b>", "</i>"), ("<br>", "")])
def test_no_text_is_lost_in_deep_or_long_markup(start, end):
    page = f"{start * (MAX_TAGS + 1)}<script>x()</script>{ARTICLE}{end * MAX_TAGS}<p>La<i>st</i>"
    assert main_text(page).split("\n\n") == [*PARAGRAPHS, "Last"]


def test_a_very_wide_row_keeps_its_text_without_the_search_for_an_article(monkeypatch):
    monkeypatch.delattr("rerank.text.html._article")
    page = f"{ARTICLE}<table><tr>{'<td>Red' * (MAX_WIDTH + 1)}</table>"
    assert main_text(page).split("\n\n") == [*PARAGRAPHS, *["Red"] * (MAX_WIDTH + 1)]


def test_title():
    assert page_title("<TITLE lang=en> Bricks\n&amp; clay</TITLE>") == "Bricks & clay"
    assert page_title("<body><svg><title>An icon</title></svg>") == ""


@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<table>", "<li>", "<nav>", "<!--", "<", "&#1;", "\n", ARTICLE]))
)
def test_blocks_are_single_lines_a_blank_line_apart(pieces):
    text = main_text("".join(pieces))
    assert not text or all(block and block == " ".join(block.split()) for block in text.split("\n\n"))
