from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank import rank, read_collection
from rerank.ranking.bags import Bags
from rerank.ranking.evidence import evidence
from rerank.signals.models import shipped_models
from rerank.signals.words import Words

ALONE = {"relevance": "learned", "concreteness": 0, "readability": 0, "comprehensibility": 0}
words = st.sampled_from(["brick", "bricks", "Wall", "the", "is", "what", "12", "blorf", "你好", "?", "\n\n"])
texts = st.lists(words, max_size=12).map(" ".join)


@pytest.fixture(scope="module")
def passages(sample):
    return [document.contents for document in read_collection(sample / "corpus.jsonl")]


def relevance(*arguments, **settings):
    return rank(*arguments, **ALONE | settings).parts["relevance"]


def features(query, docs):
    return evidence(rank(query, docs, depth=0).candidates)


@given(st.lists(texts, max_size=5))
def test_bags_count_what_a_counter_counts(docs):
    found = Words.of(docs, shipped_models().lexicon)
    bags, kept = Bags(found), found["stop"] == 0
    entries = zip(bags.text.tolist(), found.stems[bags.firsts][bags.stem].tolist(), strict=True)
    expected = Counter(zip(found.tokens.text[kept].tolist(), found.stems[kept].tolist(), strict=True))
    assert dict(zip(entries, bags.counts.tolist(), strict=True)) == expected


@pytest.mark.filterwarnings("error")
@given(texts | st.text(max_size=10), st.lists(texts | st.text(max_size=20), min_size=1, max_size=6))
def test_any_query_and_list_gets_finite_relevance(query, docs):
    assert np.isfinite(relevance(query, docs)).all()


def test_it_finds_the_answer_at_the_end_of_an_unscored_list():
    docs = ["The match was put off.", "Tulips flower in spring.", "A goldfish can grow to twelve inches."]
    assert rank("do goldfish grow", docs, **ALONE)[0].index == 2


def test_equal_texts_keep_their_order_and_are_not_stretched_apart():
    assert not relevance("brick", ["A red brick."] * 4, [3.0] * 4).round(9).any()
    assert rank("brick", ["A red brick."] * 4, **ALONE).ids == ["0", "1", "2", "3"]


def test_the_scale_of_the_first_stage_does_not_matter(passages):
    scores = np.linspace(20, 3, len(passages))
    expected = relevance("vaccine side effects", passages, scores)
    for other in (scores / 1000, scores * 1e6, scores - 30):
        assert relevance("vaccine side effects", passages, other) == pytest.approx(expected, abs=1e-4)


def test_the_depth_does_not_change_a_score(passages):
    deep = relevance("why do prices rise", passages, depth=len(passages))
    for depth in (5, 100):
        assert relevance("why do prices rise", passages, depth=depth) == pytest.approx(deep[:depth], abs=1e-5)


@pytest.mark.parametrize(
    ("feature", "query", "more", "less"),
    [
        ("coverage", "red brick", "A red brick.", "A brick, a brick, a brick."),
        ("off_topic", "what is a brick", "What a day.", "A brick."),
        ("exact_forms", "bricks", "Two bricks.", "One brick."),
        ("early", "brick", "Brick makes a good wall.", "A good wall is made of brick."),
        ("proximity", "red brick", "The brick is red, he said.", "The brick, he said later, is red."),
        ("phrases", "red brick", "A red brick.", "A brick red."),
        ("defined", "what is a brick", "A brick is a block.", "A block is a brick."),
        ("stop_words", "what is a brick", "What a day.", "A brick."),
        ("repetition", "x", "Tea, more tea and teas.", "Tea, " + "then " * 70 + "tea."),
        ("question", "x", "Is it?", "It is."),
        ("number_asked", "how long is a brick", "About 215 mm.", "Quite long."),
    ],
)
def test_each_piece_of_evidence_sees_what_it_is_named_for(feature, query, more, less):
    first, second = features(query, [more, less])[feature]
    assert first > second


def test_likeness_favours_the_sense_that_the_list_agrees_on():
    docs = [
        "The jaguar has a petrol engine.",
        "The jaguar hunts deer in the jungle.",
        "A jungle jaguar hunts.",
    ]
    assert features("jaguar", docs)["likeness"].argmin() == 0


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("what is justice", "Justice is the principle that people should receive what they deserve."),
        ("benefits of meditation", "Meditation may improve attention and reduce anxiety."),
        ("why is the economy in recession", "A recession follows when demand falls and credit tightens."),
        ("causes of inflation", "Inflation is caused by demand that grows faster than supply."),
    ],
)
def test_in_a_short_list_an_abstract_answer_stays_above_vivid_text_on_another_subject(query, answer):
    assert rank(query, ["The dog dropped a red brick in the wet grass.", answer])[0].index == 1
