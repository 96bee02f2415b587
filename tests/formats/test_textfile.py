import gzip
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank import formats
from rerank.errors import RerankError
from rerank.formats import read_lines, read_topics, textfile


def test_lines_however_saved(saved):
    assert list(read_lines(saved("words.txt", "café\n ice cream \n\nNA\n"))) == ["café", "ice cream", "NA"]


def test_only_line_ends_end_lines(file):
    assert list(read_lines(file("w", "a\u2028b\x85c\x0cd\n"))) == ["a\u2028b\x85c\x0cd"]


def test_joined_files_lose_every_byte_order_mark(file):
    assert list(read_lines(file("w", "\ufeffa\n\ufeffb\n"))) == ["a", "b"]


@pytest.mark.parametrize("filler", [b"word\n", b"\n"])
def test_a_bad_byte_far_down_is_named_by_line(file, filler):
    path = file("w.txt", filler * 300_000 + b"caf\xe9\n")
    with pytest.raises(RerankError, match=r"w\.txt, line 300001: not utf-8.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, encoding="latin-1"))[-1] == "café"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_refused_until_named(file, encoding):
    path = file("t.tsv", "1\tbrick\r\n".encode(encoding))
    with pytest.raises(RerankError, match=r"--encoding.*utf-16"):
        read_topics(path)
    assert read_topics(path, encoding=encoding) == {"1": "brick"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"word\n" * 999, mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04...", "save it as CSV"),
        (b"%PDF-1", "PDF"),
    ],
)
def test_files_that_are_not_text(file, content, message):
    with pytest.raises(RerankError, match=message):
        list(read_lines(file("w", content)))


def test_bad_paths_and_encodings(tmp_path, file):
    with pytest.raises(RerankError, match="no such file"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(RerankError, match="is a folder"):
        list(read_lines(tmp_path))
    with pytest.raises(RerankError, match="unknown encoding 'ansi-7'"):
        list(read_lines(file("w", "a"), encoding="ansi-7"))


def test_an_endless_line_is_refused_before_its_end(monkeypatch):
    monkeypatch.setattr(textfile, "MAX_LINE", 1_000_000)
    endless = "import os\nos.write(1, b'ok\\n')\nwhile True: os.write(1, b'x' * 65536)"
    with subprocess.Popen([sys.executable, "-c", endless], stdout=subprocess.PIPE) as writer:
        try:
            with pytest.raises(RerankError, match="line 2: the line is longer than 1,000,000"):
                list(read_lines(f"/dev/fd/{writer.stdout.fileno()}"))
        finally:
            writer.kill()


def test_utf8_passes_unchanged_under_an_ascii_locale(file):
    path = file("d.tsv", "d1\t“café”\n")
    code = f"from rerank.formats import *; docs = read_collection({str(path)!r})\n"
    code += "write_records(None, (doc._asdict() for doc in docs))"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | locale)
    assert output.decode() == '{"id":"d1","text":"“café”","title":""}\n'


PIECES = [
    *("\n", "\t", " ", ",", ";", '"', ":", "#", "{", "}", "[", "]", "\r", "\0", "1", "2.5", "nan", "a", "é"),
    *("id", "text", "query", "doc", "label", "Q0", '{"id":', '"text":', '"\\ud800"', "null", "<!--", "&#0;"),
    *("<DOC>", "</DOC>", "<DOCNO>", "</DOCNO>", "<top>", "</top>", "<num>", "<title>"),
]


@pytest.mark.parametrize("reader", [name for name in formats.__all__ if name.startswith("read_")])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30), name=st.sampled_from(["f", "f.csv", "f.tsv"]))
def test_nonsense_is_read_or_refused_in_one_line(tmp_path_factory, reader, pieces, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes("".join(pieces).encode())
    try:
        list(getattr(formats, reader)(path))
    except RerankError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error)
