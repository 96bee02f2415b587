import pytest

from rerank.text.paragraphs import top_paragraphs


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \t\n\n\n"])
def test_the_first_two_long_paragraphs_are_kept(gap):
    text = gap.join(["Title", "a" * 400, "b" * 399, "c" * 500, "d" * 500])
    assert top_paragraphs(text) == "a" * 400 + "\n\n" + "c" * 500


def test_lines_join_into_a_paragraph_and_padding_does_not_count():
    wrapped = "\n".join(["word " * 15 + "end"] * 6)
    assert top_paragraphs(wrapped) == wrapped
    assert top_paragraphs("short" + " " * 400 + "text") == ""
