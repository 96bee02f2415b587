import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank import Models, RerankError, Scorer
from rerank.signals.model_file import write_model
from rerank.signals.words import Words

CONCRETE = "Rub the cold butter into the flour with your fingers until it looks like wet sand."
ABSTRACT = "Legitimacy is the acceptance of an authority, and rests on shared norms."
scorer = Scorer()
pieces = st.sampled_from(
    [CONCRETE, ABSTRACT, "red", "tape", "ice", " cream", " ", "\n", "\n\n", "...", "中", "7", "blorf"]
)
texts = st.lists(pieces, max_size=6).map("".join) | st.text(max_size=30)


def every_score(batch):
    columns = [scorer.words(batch), scorer.documents(batch), scorer.snippets(batch, "red butter")]
    return np.array([values for each in columns for values in each.values()]).T


def test_the_lexicon_has_100_000_word_forms():
    assert sum(entry.isalpha() for entry in scorer.models.lexicon.entries) >= 100_000


def test_words_known_inflected_and_unseen():
    brick, bricks, justice, blorfness = scorer.words(["brick", "Bricks", "justice", "blorfness"])[
        "concreteness"
    ]
    assert min(brick, bricks) > 4 and max(justice, blorfness) < 2.7


@pytest.mark.parametrize("expression", ["red tape", "ice cream", "red-tape", "red\ntape"])
def test_an_expression_counts_as_a_unit(expression):
    lexicon = scorer.models.lexicon
    row = lexicon.entries.index(expression.replace("-", " ").replace("\n", " "))
    assert scorer.words([expression])["concreteness"][0] == pytest.approx(lexicon["concreteness"][row])


def test_punctuation_parts_an_expression():
    apart = scorer.words(["red", "tape"])["concreteness"].mean()
    assert scorer.words(["red, tape", "red - tape"])["concreteness"] == pytest.approx(apart)


def test_syllables():
    assert Words.of(["idea baked blorf"], scorer.models.lexicon).syllables.tolist() == [3, 1, 1]


def test_documents_and_the_papers_two_scores():
    scores = scorer.documents([CONCRETE, ABSTRACT, f"{CONCRETE}\n\n{ABSTRACT}"])
    assert scores["concreteness"][0] > 3.5 and scores["concreteness"][1] < 2
    concrete, abstract, both = scores["concreteness_avg"]
    assert abstract < both < concrete == pytest.approx(scores["concreteness_max"][2])


def test_prose_reads_better_than_a_menu():
    prose, menu = scorer.snippets(
        [CONCRETE, "Home | Recipes | Butter | FLOUR | Log In | Cart (0)"], "butter"
    )["readability"]
    assert prose > 4 and menu < 2.5


def test_nothing_to_score_gives_null():
    assert np.isnan(
        every_score(["", " ", "12 34", "😀🎉", "这是一个关于猫的很长的句子", "这是一个关于 TV 的很长的句子"])
    ).all()


def test_ways_to_type_a_text_score_the_same():
    first, *others = every_score(
        ["We don't go to the cafe...", "We don’t go to the café…", "We donâ\x80\x99t go to the cafe\u0301..."]
    )
    np.testing.assert_array_equal(others, [first, first])


@given(st.lists(texts, min_size=1, max_size=4))
def test_scores_are_on_the_scale_and_do_not_depend_on_the_batch(batch):
    together = every_score(batch)
    np.testing.assert_array_equal(together, [every_score([text])[0] for text in batch])
    assert (np.isnan(together) | ((together > 1 - 1e-6) & (together < 5 + 1e-6))).all()


def test_an_empty_batch_and_wrong_types():
    assert every_score([]).size == 0
    with pytest.raises(RerankError, match="wrap it"):
        scorer.documents("one text")
    with pytest.raises(RerankError, match="text 1 is NoneType"):
        scorer.documents(["a", None])


def test_damaged_newer_and_missing_models_are_refused(tmp_path):
    with pytest.raises(RerankError, match="holds no models"):
        Models(tmp_path)
    path = tmp_path / "lexicon.npz"
    write_model(path, {"words": np.zeros(500)})
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(RerankError, match="damaged"):
        Scorer(Models(tmp_path)).words(["a"])
    np.savez(path, format=99)
    with pytest.raises(RerankError, match="format 99"):
        Scorer(Models(tmp_path)).words(["a"])
