import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank import Models, RerankError, Scorer, read_collection
from rerank.cli.demo import SAMPLE
from rerank.signals.documents import DOCUMENT_MODELS, ENCODER, LEARNED, WINDOW, windows_of
from rerank.signals.model_file import read_model, write_model
from rerank.signals.models import SHIPPED
from rerank.signals.words import Words

CONCRETE = "Rub the cold butter into the flour with your fingers until it looks like wet sand."
ABSTRACT = "Legitimacy is the acceptance of an authority, and rests on shared norms."
JARGON = "Phosphorylation of the cytosolic kinase attenuates ligand-mediated transcriptional upregulation."
PASSAGES = [document.text for document in read_collection(SAMPLE / "corpus.jsonl")]
scorer = Scorer()
passages = st.sampled_from([CONCRETE, ABSTRACT, JARGON, *PASSAGES])


def learned(*texts, scorer=scorer):
    scores = scorer.documents(texts)
    return np.array([scores[name] for name in LEARNED]).T


def test_the_two_scores_are_different_things():
    concrete, abstract, jargon, plain = learned(
        CONCRETE, ABSTRACT, JARGON, "I think you are right about that."
    )
    assert concrete[0] > 4 and abstract[0] < 1.5
    assert jargon[1] < 2 and plain[1] > 4 and plain[0] < 2


def test_queries_are_scored_by_their_words():
    concrete, abstract = scorer.queries(["how to peel a mango", "definition of moral relativism"])[
        "concreteness"
    ]
    assert concrete > 3 > 2 > abstract


@given(passages, st.integers(2, 40))
def test_repeating_a_text_leaves_its_scores_about_the_same(text, times):
    once, in_paragraphs, in_one = learned(text, "\n\n".join([text] * times), " ".join([text] * times))
    assert in_paragraphs == pytest.approx(once)
    assert in_one == pytest.approx(once, abs=0.25)  # Paragraphs merge, and windows are cut elsewhere.


def strays(firsts, seconds, gap):
    """How far each score of each joined pair lies outside those of its parts."""
    first, second = learned(*firsts), learned(*seconds)
    joined = learned(*map(gap.join, zip(firsts, seconds, strict=True)))
    return np.abs(joined - joined.clip(np.minimum(first, second), np.maximum(first, second)))


@given(passages, passages)
def test_texts_joined_by_a_blank_line_score_between_their_parts(first, second):
    assert strays([first], [second], "\n\n").max() < 1e-9


def test_texts_joined_by_a_space_score_between_their_parts_or_close():
    assert not strays([CONCRETE, JARGON], [ABSTRACT, CONCRETE], " ").any()
    outside = strays(PASSAGES * 5, np.random.default_rng(0).permutation(PASSAGES * 5).tolist(), " ")
    assert np.quantile(outside, 0.8) < 0.01 and np.quantile(outside, 0.95) < 0.15 and outside.max() < 0.6


def test_an_article_scores_as_the_weighted_mean_of_its_passages():
    parts = PASSAGES * 2
    sizes = Words.of(parts, scorer.models.lexicon).counts
    assert sizes.sum() > 15_000
    assert learned("\n\n".join(parts))[0] == pytest.approx(np.average(learned(*parts), axis=0, weights=sizes))


def test_windows_are_even_and_stay_inside_paragraphs():
    words = Words.of(["word " * (2 * WINDOW + 3) + "\n\ntwo words", "", "one"], scorer.models.lexicon)
    assert np.diff(windows_of(words)).tolist() == [81, 81, 81, 2, 1]


def test_scores_do_not_depend_on_the_batch_to_the_bit():
    np.testing.assert_array_equal(learned(*PASSAGES), [learned(text)[0] for text in PASSAGES])


def test_an_expression_counts_as_a_unit():
    idiom, literal = learned("They complained of red tape.", "They complained of blue tape.")[:, 0]
    assert idiom < literal


def test_laid_over_ratings_move_concreteness(tmp_path):
    entries = np.frombuffer(b"butter\nflour\nblorf", np.uint8)
    write_model(
        tmp_path / "ratings.npz", {"words": entries, "concreteness": np.array([100, 100, 500], np.int16)}
    )
    texts = ["Butter and flour.", "It is a blorf.", ABSTRACT]
    (lowered, raised, same) = learned(*texts, scorer=Scorer(Models(tmp_path))) - learned(*texts)
    assert lowered[0] < -0.5 and raised[0] > 0.1 and not same.any()


@pytest.mark.parametrize("name", ["concreteness_avg", "concreteness_max"])
def test_one_of_the_papers_scores_can_stand_in(tmp_path, name):
    write_model(tmp_path / "concreteness.npz", {"paper": np.array(name)})
    scores = Scorer(Models(tmp_path)).documents([f"{CONCRETE}\n\n{ABSTRACT}", ""])
    np.testing.assert_array_equal(scores["concreteness"], scores[name])


def test_an_unknown_score_cannot_stand_in(tmp_path):
    write_model(tmp_path / "concreteness.npz", {"paper": np.array("concreteness_median")})
    with pytest.raises(RerankError, match="is not a concreteness model"):
        Scorer(Models(tmp_path)).documents([CONCRETE])


def test_a_lexicon_with_other_entries_is_refused(tmp_path):
    arrays = read_model(SHIPPED / "lexicon.npz")
    arrays["words"] = np.frombuffer(arrays["words"].tobytes().replace(b"\nbrick\n", b"\nbrikk\n"), np.uint8)
    np.savez(tmp_path / "lexicon.npz", format=1, **arrays)
    with pytest.raises(RerankError, match="made for a lexicon with other entries"):
        Scorer(Models(tmp_path)).documents([CONCRETE])


def test_a_model_made_for_another_encoder_is_refused(tmp_path):
    arrays = read_model(SHIPPED / "concreteness.npz")
    write_model(tmp_path / "concreteness.npz", arrays | {"encoder": ~arrays["encoder"]})
    with pytest.raises(RerankError, match=f"made for another {ENCODER}"):
        Scorer(Models(tmp_path)).documents([CONCRETE])


def test_the_model_files_stay_small():
    assert (
        sum((SHIPPED / f"{name}.npz").stat().st_size for name in DOCUMENT_MODELS if name != "lexicon") < 7.5e6
    )


def test_an_explanation_points_into_the_text_as_written():
    paragraphs = ["“The café’s red tape…”", "这是一个", f"({CONCRETE})", "ice cream ice cream, 7"]
    text = " \n" + "\r\n\r\n".join(paragraphs) + "\n"
    explanation = scorer.explain(text)
    assert [text[each.start : each.end] for each in explanation.paragraphs] == paragraphs
    words = {text[each.start : each.end]: each.concreteness for each in explanation.words}
    assert words["café’s"] > 4 and words["7"] is None and words["这是一个"] is None
    assert {"red tape", "ice cream"} < words.keys()


def test_an_explanation_scores_each_paragraph_as_if_alone():
    explanation = scorer.explain("\n\n".join([ABSTRACT, "12 34", CONCRETE]))
    scores = [(each.concreteness, each.comprehensibility) for each in explanation.paragraphs]
    assert scores[1] == (None, None) and explanation.most_concrete == 2
    assert np.array(scores[::2]) == pytest.approx(learned(ABSTRACT, CONCRETE))


@given(st.text(max_size=40) | st.text("aé… \n\u2029中'.", max_size=20))
def test_any_text_is_explained_in_order(text):
    explanation = scorer.explain(text)
    for parts in explanation.paragraphs, explanation.words:
        assert all(0 <= each.start <= each.end <= len(text) for each in parts)
        assert [each.start for each in parts] == sorted(each.start for each in parts)
    assert (explanation.most_concrete is None) == all(
        each.concreteness is None for each in explanation.paragraphs
    )
