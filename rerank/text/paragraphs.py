"""How Tanaka et al. (2013, section 5.1) cut a page down before it was judged and scored."""

import re
from itertools import islice

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")


def top_paragraphs(text: str, count: int = 2, shortest: int = 400) -> str:
    """The first `count` paragraphs of `shortest` characters or more. A run of white space counts as one."""
    long = (each.strip() for each in _BLANK_LINE.split(text) if len(" ".join(each.split())) >= shortest)
    return "\n\n".join(islice(long, count))
