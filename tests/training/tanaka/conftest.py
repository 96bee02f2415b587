import pytest

from rerank.training.tanaka import CountFiles


@pytest.fixture
def count_files(tmp_path):
    contents = {
        "web": "word\tcount\ntree\t9999\nlife\t99\n",
        "image": "word\tcount\ntree\t99\n",
        "tags": "id\ttags\n1\ttree sky\n",
        "corpus": "1\tWe saw a tall tree.\n",
    }
    for name, text in contents.items():
        (tmp_path / f"{name}.tsv").write_text(text, encoding="utf-8")
    return CountFiles(**{name: tmp_path / f"{name}.tsv" for name in contents})
