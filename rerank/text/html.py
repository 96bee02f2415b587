"""HTML to text: a page's main content, with a blank line after each block.

Menus and footers ruin text measures, and so do blocks that run into one sentence (Palotti et al. 2019).
"""

import math
import re
import warnings
from collections.abc import Callable, Sized
from functools import cache
from html import unescape
from typing import Any

# trafilatura is worse than linear in these, so a page past them has its tags stripped instead.
MAX_DEPTH = 200
MAX_TAGS = 40_000
MAX_WIDTH = 500  # Attributes of an element, or cells of a row.
# Below this many characters trafilatura finds no article, and its last resorts drop or split blocks.
SHORTEST_ARTICLE = 250
PIECE = 16_384

RAW_TEXT = {"script", "style", "title", "iframe"}
HIDDEN = {"template", "noscript", "svg", "select", *RAW_TEXT}
FURNITURE = {"nav", "footer", "aside"}
BLOCKS = {
    *("address", "article", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol"),
    *("p", "pre", "section", "summary", "table", "td", "th", "tr", "ul", *FURNITURE),
    *("ab", "cell", "head", "item", "lb", "list", "quote", "row"),  # trafilatura's names for blocks
}

TAG_NAME = re.compile(r"</?([A-Za-z][^\s/>]*)")
TITLE = re.compile(r"<title(?:\s[^<>]*)?>([^<]*)|<(?:body|svg)[\s>]", re.IGNORECASE)
# XML forbids these, so lxml refuses them.
CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def page_title(html: str) -> str:
    """The page's <title>, or an empty string."""
    match = TITLE.search(html)
    return " ".join(unescape(match[1] or "").split()) if match else ""


def main_text(html: str) -> str:
    """The main content of a page or fragment. Where there is no article, as in a menu, the visible text."""
    html = CONTROLS.sub(" ", html)
    if "<" not in html:
        return _joined(re.split(r"\n\s*\n", unescape(html)))
    page = _scan(html, MAX_DEPTH)
    too_deep = page.deepest > MAX_DEPTH
    if too_deep:
        page = _scan(TAG_NAME.sub(_unnested, html))
    visible = _joined(page.content) or _joined(page.furniture)
    if len(visible) < SHORTEST_ARTICLE or too_deep or page.tags > MAX_TAGS or page.widest > MAX_WIDTH:
        return visible
    article = _article(html.encode())
    return article if len(article) >= SHORTEST_ARTICLE else visible


def _scan(html: str, max_depth: float = math.inf) -> "_VisibleText":
    """Stops past `max_depth`, because the parser searches all open tags at each stray end tag."""
    from lxml import etree

    page = _VisibleText()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    for start in range(0, len(html), PIECE):
        parser.feed(html[start : start + PIECE].encode())
        if page.deepest > max_depth:
            return page
    parser.close()
    return page


def _unnested(tag: re.Match[str]) -> str:
    """An empty element in the tag's place, which ends a block if the tag did."""
    name = tag[1].lower()
    return tag[0] if name in RAW_TEXT else "<br" if name in BLOCKS else "<img"


def _article(data: bytes) -> str:
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    tree = html.document_fromstring(data, parser)
    etree.strip_attributes(tree, "colspan", "rowspan")  # trafilatura would make a cell for each one spanned
    document = _extractor()(tree, include_comments=False)
    if document is None:
        return ""
    # trafilatura's own text has Markdown's bullets and table rules in it.
    text = _VisibleText()
    for event, element in etree.iterwalk(document.body, events=("start", "end")):
        if event == "start":
            text.start(element.tag, ())
            text.data(element.text or "")
        else:
            text.end(element.tag)
            text.data(element.tail or "")
    text.close()
    return _joined(text.content)


@cache
def _extractor() -> Callable[..., Any]:
    with warnings.catch_warnings(record=True):  # its downloader, unused here, warns that SOCKS is missing
        from trafilatura import bare_extraction
    return bare_extraction


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


class _VisibleText:
    """A target for lxml's parser that gathers blocks of text, and measures the markup."""

    def __init__(self) -> None:
        self.content: list[str] = []
        self.furniture: list[str] = []
        self.tags = self.deepest = self.widest = 0
        self._pieces: list[str] = []
        self._depth = self._in_hidden = self._in_furniture = self._cells = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self._cross(tag, 1)
        self.tags += 1
        self.deepest = max(self.deepest, self._depth)
        self._cells = 0 if tag == "tr" else self._cells + (tag in ("td", "th"))
        self.widest = max(self.widest, len(attributes), self._cells)

    def end(self, tag: str) -> None:
        self._cross(tag, -1)

    def data(self, text: str) -> None:
        if not self._in_hidden:
            self._pieces.append(text)

    def close(self) -> None:
        if self._pieces:
            (self.furniture if self._in_furniture else self.content).append("".join(self._pieces))
            self._pieces.clear()

    def _cross(self, tag: str, step: int) -> None:
        if tag in BLOCKS:
            self.close()
        self._depth += step
        self._in_hidden += step * (tag in HIDDEN)
        self._in_furniture += step * (tag in FURNITURE)
