"""TREC's SGML. It leaves tags open and `&` bare, so an XML parser refuses most real files."""

import html
import re
from collections.abc import Iterator

from rerank.formats.limits import MAX_DOCUMENT
from rerank.formats.textfile import TextFile

# Each pattern ends at the end of the text if it must, which keeps a search linear.
MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)|</?[A-Za-z?!][^<>]*>", re.DOTALL)
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{1,31});")
PARAGRAPH = re.compile(r"</?p[\s>]", re.IGNORECASE)


def elements(file: TextFile, name: str) -> Iterator[tuple[int, str, str]]:
    """Stream the line, attributes and content of each element called `name`, in any case."""
    tag = re.compile(rf"<(/?){name}(\s[^<>]*)?>|(<!--|-->)", re.IGNORECASE)
    start = size = comment = 0
    attributes = ""
    parts: list[str] = []
    for line, block in file.blocks():
        counted = taken = 0
        for match in tag.finditer(block):
            line += block.count("\n", counted, match.start())
            counted = match.start()
            if match[3] or comment:
                # Only comments between elements hide tags: crawled pages leave theirs open.
                if match[3] and not start:
                    comment = (comment or line) if match[3] == "<!--" else 0
            elif match[1] and not start:
                raise file.error(line, f"</{name}> closes nothing: add the <{name}> that opens it")
            elif match[1]:
                yield start, attributes, "".join([*parts, block[taken : match.start()]])
                start = 0
            elif start:
                raise file.error(start, f"<{name}> is never closed: add </{name}> before line {line}")
            else:
                start, attributes, parts, size, taken = line, match[2] or "", [], 0, match.end()
        if start:
            parts.append(block[taken:])
            size += len(parts[-1])
            if size > MAX_DOCUMENT:
                raise file.error(start, f"<{name}> is longer than {MAX_DOCUMENT:,} characters: split it")
    if start or comment:
        what = f"<{name}>" if start else "the comment"
        raise file.error(start or comment, f"{what} is never closed: is the file cut short?")


def attribute(attributes: str, *names: str) -> str | None:
    match = re.search(rf"""\s(?:{"|".join(names)})\s*=\s*("[^"]*"|'[^']*'|\S+)""", attributes, re.IGNORECASE)
    return unescape(match[1].strip("\"'")) if match else None


def element_pattern(*names: str) -> re.Pattern[str]:
    """Matches an element with one of these names; its content is the group `content`."""
    pattern = rf"<({'|'.join(names)})(?:\s[^<>]*)?(?<!/)>(?P<content>.*?)(?:</\1\s*>|\Z)"
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


def unescape(text: str) -> str:
    """Only whole entities count: `html.unescape` alone finds one in `?a=1&copy=2`."""
    return ENTITY.sub(lambda match: html.unescape(match[0]), text)


def strip_markup(text: str) -> str:
    def replacement(match: re.Match[str]) -> str:
        if match[1] is not None:
            return html.escape(match[1])
        return "\n\n" if PARAGRAPH.match(match[0]) else " "

    return unescape(MARKUP.sub(replacement, text)).strip()
