"""What format 1 stored must open in every later release. Never regenerate these files.

The judgments are read in tests/web/judging/test_database.py.
"""

from pathlib import Path

import pytest

from rerank import Document, Index, Models, Reranker, Scorer, Searcher, rank

STORED = Path(__file__).parent / "format-1"
TEXTS = ["A red brick lay on the lawn.", "Justice is no brick."]
SNIPPET = (
    "She lifted the red brick with both hands, and laid it on the wet sand by the garden wall. "
    "Then she tapped it twice with her trowel."
)


def test_an_index_with_its_store():
    index = Index(STORED / "index")
    assert {hit.id: hit.document for hit in Searcher(index).search("brick")} == {
        "brick": Document("brick", TEXTS[0], "Bricks"),
        "é": Document("é", TEXTS[1]),
    }
    assert index.source.find(["empty"]).tolist() == [1]


def test_models():
    models = Models(STORED / "models")
    scorer = Scorer(models)
    assert scorer.words(["blorf"])["concreteness"] == pytest.approx([4.5])
    assert scorer.documents(TEXTS)["concreteness"] == pytest.approx([4.994, 1.026], abs=0.01)
    assert scorer.snippets([SNIPPET], "brick")["readability"] == pytest.approx([1.769], abs=0.01)
    assert rank("brick", TEXTS, models=models)[0].parts["relevance"] == pytest.approx(0.052, abs=0.01)


def test_settings():
    weights = {"concreteness": 1.25, "readability": 0.5, "comprehensibility": -0.25}
    assert Reranker.load(STORED / "settings.json").settings == {
        "relevance": "first-stage",
        "depth": 7,
        **weights,
    }
