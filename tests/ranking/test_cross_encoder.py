from importlib.util import find_spec

import pytest

from rerank import Reranker, RerankError, rank

INSTALLED = find_spec("sentence_transformers") is not None
needs_extra = pytest.mark.skipif(not INSTALLED, reason="needs the cross-encoder extra, and its model")
QUERY = "how big do goldfish get"
DOCS = [
    "Big cats get big, as goldfish owners know.",
    "",
    "The common goldfish grows to ten inches.",
    "\ud800 x" * 9999,
]


@pytest.mark.skipif(INSTALLED, reason="the cross-encoder extra is installed")
def test_without_the_extra_the_error_names_it():
    with pytest.raises(RerankError, match="'cross-encoder' extra"):
        rank(QUERY, DOCS, relevance="cross-encoder")


def test_naming_a_model_chooses_the_cross_encoder():
    settings = Reranker(cross_encoder="my/model").settings
    assert (settings["relevance"], settings["cross_encoder"]) == ("cross-encoder", "my/model")
    assert "cross_encoder" not in Reranker(**settings | {"relevance": "none"}).settings


def test_the_command_refuses_a_model_that_it_would_not_use(cli):
    result = cli("search", "--index", "x", "x", "--relevance", "none", "--cross-encoder", "a/b", exit_code=2)
    assert "drop one" in result.stderr


@needs_extra
def test_it_finds_the_answer_by_name_and_from_a_folder(tmp_path):
    from sentence_transformers import CrossEncoder

    by_name = rank(QUERY, DOCS, relevance="cross-encoder")
    assert by_name[0].index == 2
    CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").save(str(tmp_path))
    assert rank(QUERY, DOCS, cross_encoder=tmp_path).scores.tolist() == by_name.scores.tolist()


@needs_extra
def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(RerankError, match="holds no model"):
        rank(QUERY, DOCS, cross_encoder=tmp_path)
