"""HTML to text."""

import re
from html import unescape

TITLE = re.compile(r"<title(?:\s[^<>]*)?>([^<]*)", re.IGNORECASE)


def page_title(html: str) -> str:
    match = TITLE.search(html)
    return " ".join(unescape(match[1]).split()) if match else ""


def main_text(html: str) -> str:
    import trafilatura

    text = trafilatura.extract(html, include_comments=False) or trafilatura.html2txt(f"<html><body>{html}")
    return "\n\n".join(filter(None, map(str.strip, text.split("\n"))))
