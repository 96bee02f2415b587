import numpy as np
import pandas as pd
import pytest

from rerank import Models, RerankError, Scorer
from rerank.signals.model_file import read_model, write_model
from rerank.training.tanaka import from_file
from rerank.training.tanaka.build import read_rated_nouns
from rerank.training.tanaka.model import cross_validated, out_of_fold
from rerank.training.words import mrc_nouns

THINGS = (
    "cow tree boat brick apple table horse knife shirt river chair bread spoon mouse stone bottle carrot hammer "
    "pillow rabbit ladder candle tomato violin monkey kettle pencil tiger onion truck"
).split()
IDEAS = (
    "idea truth justice honesty virtue theory freedom wisdom luck pride envy belief loyalty hope regret mercy "
    "irony logic greed faith courage doubt ethics glory fate guilt shame trust merit malice"
).split()
TEXT = "The cow is by the tree.\n\nIt is the justice of an idea."


def write_ratings(path, rows):
    path.write_text("\n".join(["Word,Perceivability,Imageability", *rows]), encoding="utf-8")
    return path


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_svrs_learn_each_quality_and_average_them(kernel):
    features = pd.DataFrame(np.random.default_rng(0).random((200, 2)) * [1, 1000]).assign(constant=0.1)
    rated = pd.DataFrame(
        {"perceivability": features[0], "imageability": features[1] / 1000, "fold": features.index % 5}
    )
    predicted = cross_validated(features, rated, kernel)
    assert predicted.perceivability.corr(rated.perceivability) > 0.95
    assert predicted.imageability.corr(rated.imageability) > 0.95
    assert predicted.concreteness.equals((predicted.perceivability + predicted.imageability) / 2)


def test_a_fold_never_sees_its_own_ratings():
    random, fold = np.random.default_rng(0), np.arange(100) % 5
    features, ratings = random.random((100, 3)), random.random(100)
    before, after = (out_of_fold(features, each, fold, "rbf") for each in (ratings, ratings + (fold == 0)))
    assert np.array_equal(before[fold == 0], after[fold == 0]) and not np.allclose(before, after)


def test_the_shipped_model_ranks_by_equation_1_or_2():
    cow, tree, justice, idea = Scorer(Models("tanaka")).words(["cow", "tree", "justice", "idea"])[
        "concreteness"
    ]
    assert min(cow, tree) > max(justice, idea) + 0.5
    assert cow != Scorer().words(["cow"])["concreteness"]
    average = Scorer(Models("tanaka")).documents([TEXT])["concreteness"]
    maximum = Scorer(Models("tanaka", "tanaka-max")).documents([TEXT])["concreteness"]
    assert average == pytest.approx((cow + tree + justice + idea) / 4)
    assert maximum == pytest.approx((cow + tree) / 2)


def test_the_papers_model_scores_plurals_as_nouns_and_expressions_by_their_nouns():
    scorer = Scorer(Models("tanaka"))
    mice, mouse, tape = scorer.words(["mice", "mouse", "tape"])["concreteness"]
    assert mice == mouse and scorer.documents(["red tape"])["concreteness"] == pytest.approx(tape)


def test_the_shipped_ratings_follow_the_mrc_norms(data):
    nouns = mrc_nouns()
    scores = Scorer(Models("tanaka")).words(list(nouns.index))
    # Far above this, they would be the default word model's.
    assert 0.688 < np.corrcoef(scores["concreteness"], nouns.concreteness)[0, 1] < 0.85


def test_training_on_a_users_ratings(data, tmp_path, count_files, caplog):
    arrays = read_model(Models().path("lexicon"))
    entries = arrays.pop("words").tobytes().decode().split("\n")
    wanted = {"donkey", "donkeys", "dishonesty", "quickly", "-"}
    rows = [row for row, entry in enumerate(entries) if entry in wanted]
    words = np.frombuffer("\n".join(entries[row] for row in rows).encode(), np.uint8)
    small = {name: column[rows] if len(column) == len(entries) else column for name, column in arrays.items()}
    write_model(tmp_path / "small/lexicon.npz", small | {"words": words})

    # The other way round from any published norms, so that only this file can explain the result.
    rows = [*(f"{word},1,2" for word in THINGS), *(f"{word},7,6" for word in IDEAS), "quickly,3,3", "cat,,4"]
    source = write_ratings(tmp_path / "ratings.csv", rows)
    trained = from_file(source, Models(tmp_path / "small"), scale=(1, 7), counts=count_files)
    assert trained.figures["nouns"] == 60 and trained.figures["r"] > 0.5 and "left out 2 words" in caplog.text

    for name, arrays in trained.files.items():
        write_model(tmp_path / f"own/{name}.npz", arrays)
    words = ["donkey", "donkeys", "dishonesty", "quickly"]
    donkey, donkeys, dishonesty, quickly = Scorer(Models(tmp_path / "own")).words(words)["concreteness"]
    assert 1 <= donkey == donkeys < dishonesty <= 5 and quickly == Scorer().words(["quickly"])["concreteness"]


def test_a_noun_and_its_plural_share_a_fold(data, tmp_path):
    rows = [*(f"{word},5,5" for word in THINGS), *(f"{word},1,1" for word in IDEAS), "Mice,3,1"]
    nouns = read_rated_nouns(write_ratings(tmp_path / "ratings.csv", rows), "utf-8", (1, 5))
    assert len(nouns) == 60 and nouns.loc["mouse"].tolist()[:3] == [0.75, 0.5, 0.625]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["cow,5,5", "idea,1,700"], "3.*700 is off the scale"),
        (["cow,5,", "idea,1,"], "has no imageability"),
        (["cow,5,5", "idea,1,1"], "rates 2 .* 50 or more"),
        ([f"{word},3,3" for word in THINGS + IDEAS], "every perceivability is the same"),
    ],
)
def test_unusable_ratings_are_refused(data, tmp_path, rows, message):
    with pytest.raises(RerankError, match=message):
        from_file(write_ratings(tmp_path / "ratings.csv", rows), Models())
