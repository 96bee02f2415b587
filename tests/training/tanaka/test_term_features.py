import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.errors import RerankError
from rerank.training.tanaka import CountFiles
from rerank.training.tanaka.cooccurrence import SENSE_VERBS, sense_cooccurrence, shared_sentences
from rerank.training.tanaka.counts import read_counts, read_photos
from rerank.training.tanaka.features import FEATURES, annotations, popularity, term_features

NOUNS = ["cow", "idea", "saw"]
sentences = st.lists(
    st.lists(st.sampled_from([*NOUNS, "see", "heard", "the"]), min_size=1, max_size=6), max_size=8
)


def as_text(sentences):
    return " ".join(" ".join(words).capitalize() + "." for words in sentences)


def test_popularity_is_f1_to_f5():
    table = popularity(["cow", "rare"], Counter(cow=9999, the=10**9, few=99), Counter(cow=99), Counter(cow=9))
    assert table.loc["cow"].tolist() == pytest.approx([4, 2, 1, 2 / 4, 1 / 4])
    assert table.loc["rare"].tolist() == pytest.approx([2, 0, 0, 0, 0])


def test_annotations_leave_out_the_term_and_stop_words():
    photos = [frozenset(tags.split()) for tags in ("cow the field sky", "cow field", "sky sea")]
    table = annotations(["cow", "idea"], photos, frozenset({"the"}))
    assert table.to_numpy().tolist() == [[3 / 2, 2 / 2], [0, 0]]


def test_annotations_stop_at_500_photos():
    photos = [frozenset({"cow", "field"})] * 500 + [frozenset({"cow", "sky", "sea"})]
    assert annotations(["cow"], photos, frozenset()).to_numpy().tolist() == [[1, 1 / 500]]


@given(sentences)
def test_sense_cooccurrence_follows_the_papers_formula(sentences):
    def rate(verb, noun):
        in_order = sum(verb in words and noun in words[words.index(verb) + 1 :] for words in sentences)
        return in_order / max(1, sum(verb in words or noun in words for words in sentences))

    expected = [[sum(rate(verb, noun) for verb in verbs) for verbs in SENSE_VERBS.values()] for noun in NOUNS]
    assert sense_cooccurrence([as_text(sentences)], NOUNS).to_numpy() == pytest.approx(np.array(expected))


@given(sentences)
def test_shared_sentences_counts_each_sentence_once(sentences):
    expected = [[sum(a in words and b in words for words in sentences) for b in NOUNS] for a in NOUNS]
    assert shared_sentences([as_text(sentences)], NOUNS).toarray().tolist() == expected


def test_counts_as_a_spreadsheet_saves_them(tmp_path):
    (tmp_path / "counts.csv").write_text(
        "Word;Count\r\nCow;2\r\ncow;3\r\nnull;1\r\nidea;0\r\n", encoding="utf-8-sig"
    )
    assert read_counts(tmp_path / "counts.csv") == {"cow": 5, "null": 1}


@pytest.mark.parametrize(
    ("rows", "message"), [("cow,-1", "2.*whole number"), ("cow,1.5", "whole number"), ("cow,0", "no counts")]
)
def test_bad_counts_are_refused(tmp_path, rows, message):
    (tmp_path / "counts.csv").write_text(f"word,count\n{rows}\n", encoding="utf-8")
    with pytest.raises(RerankError, match=message):
        read_counts(tmp_path / "counts.csv")


def test_a_users_photos_with_the_same_tags_count_once(tmp_path):
    photos = [("ann", "cow field"), ("ann", ["Field", "cow"]), ("bob", "cow field"), ("ann", "sky")]
    lines = (json.dumps({"user": user, "tags": tags}) for user, tags in photos)
    (tmp_path / "photos.jsonl").write_text("\n".join(lines), encoding="utf-8")
    assert read_photos(tmp_path / "photos.jsonl") == [{"cow", "field"}, {"cow", "field"}, {"sky"}]


def test_all_21_features_of_the_papers_examples(data, count_files):
    table = term_features(["reason", "life", "tree", "plant", "opportunity", "regret"], count_files)
    assert list(FEATURES) == [f"f{n}" for n in range(1, 22)] and list(table) == list(FEATURES.values())
    assert table.senses.tolist()[:4] == [6, 14, 3, 4]
    assert table.depth_freq["plant"] == 7 and table.characters["plant"] == 5
    assert table.positivity_freq["opportunity"] > 0 == table.negativity_freq["opportunity"]
    assert table.negativity_freq["regret"] > table.positivity_freq["regret"]
    assert table.objectivity_avg["tree"] == 1 and table.hyponyms_freq["tree"] > table.hyponyms_avg["tree"]
    assert table.sense_verbs_max["tree"] == 5 * table.sense_verbs_avg["tree"] == 1
    assert table.popularity_photo["tree"] == pytest.approx(np.log10(2))


def test_photo_counts_can_come_apart_from_the_tags(count_files):
    files = CountFiles(photo=count_files.image)
    assert files.photo_counts([frozenset({"sky"})]) == {"tree": 99}
