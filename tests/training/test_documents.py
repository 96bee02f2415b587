import json

import numpy as np
import pytest

from rerank import Models, RerankError, Scorer, read_collection
from rerank.cli.demo import SAMPLE
from rerank.signals.encoder import TASKS, Bags, Encoder, entries_mark
from rerank.signals.words import Words
from rerank.training.documents import from_file
from rerank.training.documents.examples import labels_in
from rerank.training.documents.network import AveragingNetwork
from rerank.training.documents.texts import records, training_texts
from rerank.training.saving import save

models = Models()
TEXTS = [document.text for document in read_collection(SAMPLE / "corpus.jsonl")]
SHIPPED = Scorer(models).documents(TEXTS)


def rated(tmp_path, rows):
    path = tmp_path / "rated.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def rows_of(ratings, name="concreteness"):
    return [{"text": text, name: rating} for text, rating in zip(TEXTS, ratings, strict=False)]


def test_own_ratings_replace_one_model_and_leave_the_other(tmp_path):
    opposite = 6 - SHIPPED["concreteness"]
    trained = from_file(rated(tmp_path, rows_of(opposite[:80])), models)
    assert trained.figures["texts"] == 80 and trained.figures["r"] > 0.9
    save(trained, tmp_path)
    scores = Scorer(Models(tmp_path)).documents(TEXTS)
    assert np.corrcoef(scores["concreteness"][80:], opposite[80:])[0, 1] > 0.9
    np.testing.assert_array_equal(scores["comprehensibility"], SHIPPED["comprehensibility"])


def test_any_scale_and_column_end_on_the_judges_scale(tmp_path):
    difficulty = 25 * (5 - SHIPPED["comprehensibility"])
    source = rated(tmp_path, rows_of(difficulty, "Hardness"))
    save(from_file(source, models, scale=(100, 0), target="comprehensibility", column="hardness"), tmp_path)
    scores = Scorer(Models(tmp_path)).documents(TEXTS)["comprehensibility"]
    assert np.abs(scores - SHIPPED["comprehensibility"]).mean() < 0.15


def test_cross_validation_keeps_a_group_together(tmp_path):
    noise = np.random.default_rng(0).uniform(1, 5, 30)
    rows = [row | {"group": group} for group, row in enumerate(rows_of(noise))]
    copies = [row | {"text": row["text"] + " " * copy} for row in rows for copy in range(10)]
    grouped = from_file(rated(tmp_path, copies), models).figures["r"]
    leaked = from_file(rated(tmp_path, [row | {"group": None} for row in copies]), models).figures["r"]
    assert grouped < 0.4 < leaked


def test_blank_ratings_and_texts_with_nothing_to_score_are_left_out(tmp_path):
    rows = [*rows_of(SHIPPED["concreteness"][:60]), *rows_of([None]), {"text": "12 34", "concreteness": 2}]
    assert from_file(rated(tmp_path, rows), models).figures["texts"] == 60


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "rates 0 texts"),
        (rows_of([1, 2, 3]), {}, "give at least 50"),
        ([row | {"group": "one"} for row in rows_of([1, 5] * 30)], {}, "in 1 groups"),
        (rows_of([3] * 60), {}, "every rating is the same"),
        (rows_of([3, 7]), {}, "2.*off the scale of 1 to 5"),
        (rows_of([3]), {"scale": (2, 2)}, "two ends are the same"),
        (rows_of([3]), {"column": "ease"}, "no 'ease' field"),
        (rows_of([3]), {"target": "beauty"}, "choose concreteness or comprehensibility"),
    ],
)
def test_bad_ratings_are_refused(tmp_path, rows, options, message):
    with pytest.raises(RerankError, match=message):
        from_file(rated(tmp_path, rows), models, **options)


def test_a_fitted_network_compiles_into_an_encoder_that_gives_its_answers():
    lexicon = models.lexicon
    words = Words.of(TEXTS, lexicon)
    features = np.array([lexicon[name] / 2 - 1 for name in ("concreteness", "noun", "frequency")]).T
    targets = np.zeros((len(TEXTS), len(TASKS)), np.float32)
    targets[:, 0] = SHIPPED["concreteness_avg"]
    bags = Bags.of(words, words.tokens.offsets)
    network = AveragingNetwork(word_hidden=16, rate=0.02, feature_dropout=0)
    network.fit(features, bags, targets, np.float32(targets > 0), np.tile(np.arange(len(TEXTS)), 200))

    encoder = Encoder(network.compiled(features) | {"lexicon": entries_mark(lexicon)})
    scores = 3 + 2 * np.tanh(encoder.features(words, words.tokens.offsets)["concreteness"] / 2)
    assert np.std(scores - targets[:, 0]) < 0.4 * np.std(targets[:, 0])
    assert scores.mean() == pytest.approx(targets[:, 0].mean(), abs=0.05)


def test_every_label_has_its_text_and_none_is_from_a_test_set(data):
    texts = training_texts()
    assert len(labels_in("further", texts)) > 5000 and len(labels_in("taught", texts)) > 10_000
    articles = {f"wikipedia-en/{each['id']}" for each in records("labels/documents.jsonl.gz")}
    excerpts = {f"clear/{each['id']}" for each in records("judged/clear.jsonl.gz") if each["split"] == "test"}
    assert not (articles | excerpts) & {key.partition("#")[0] for key in texts}
