import json

import numpy as np
import pytest

from rerank import Reranker, RerankError, Searcher, read_topics, rescore
from rerank.evaluation import Evaluator, Scale
from rerank.evaluation.tuning import TUNED, ZERO, Blends, grid_of, held_out_choices, tune
from rerank.ranking.results import as_run

GOAL, KEPT = "concreteness:nDCG@10", "nDCG@10"
LEVELS = {"concreteness": [0, 0.5, 2, 20], "readability": [0, 1], "comprehensibility": [0]}


@pytest.fixture(scope="module")
def material(sample, sample_index):
    topics = read_topics(sample / "topics.tsv")
    return (
        as_run(Searcher(sample_index, Reranker(depth=0)).search_topics(topics)),
        topics,
        sample / "corpus.jsonl",
    )


@pytest.fixture(scope="module")
def evaluator(sample):
    return Evaluator(sample / "qrels.txt", sample / "concreteness.qrels", measures=[GOAL, KEPT])


def test_blends_order_as_the_reranker_does(material):
    reranker = Reranker(concreteness=1.5, readability=-0.5, comprehensibility=0.25, adaptive=1, depth=8)
    expected = {topic: ranking.ids for topic, ranking in rescore(*material, reranker)}
    blends = Blends.of(*material, reranker)
    for hits in (None, 3, 12):
        found = {topic: list(scores) for topic, scores in blends.run([1.5, -0.5, 0.25], hits).items()}
        assert found == {topic: ids[:hits] for topic, ids in expected.items()}


@pytest.mark.parametrize("max_loss", [0, 1])
def test_it_finds_what_trying_every_reranker_finds(material, evaluator, max_loss):
    def means(weights):
        reranker = Reranker(**dict(zip(LEVELS, weights, strict=True)))
        return evaluator.means(as_run(rescore(*material, reranker)))

    tried = [means(weights) for weights in grid_of(LEVELS)]
    allowed = [each for each in tried if each[KEPT] >= (1 - max_loss) * tried[0][KEPT]]
    tuning = tune(*material, evaluator, max_loss=max_loss, levels=LEVELS)
    assert means(tuning.reranker.weights.values()) == max(allowed, key=lambda each: each[GOAL])
    assert tuning.evaluation.means[ZERO] == pytest.approx(tried[0])
    assert len(allowed) < len(tried) or max_loss


def test_no_query_helps_to_choose_its_own_weights():
    masks = []
    choices = held_out_choices(lambda mask: masks.append(mask) or len(masks) - 1, 11, 4)
    assert [masks[choice][query] for query, choice in enumerate(choices)] == [False] * 11
    assert (np.sum(masks, axis=0) == 3).all()


@pytest.mark.parametrize("measure", [GOAL, "concreteness:Mean@3"])
def test_labels_that_prefer_abstract_text_get_a_negative_weight(material, sample, measure):
    labels = sample / "concreteness.qrels"
    evaluator = Evaluator(sample / "qrels.txt", labels, measures=[measure], label_scale=Scale(5, 1))
    tuning = tune(*material, evaluator, levels=LEVELS | {"concreteness": [-1, 0, 1]})
    assert tuning.reranker.weights["concreteness"] == -1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 13}, "12 judged queries, too few for 13 folds"),
        ({"reranker": Reranker(depth=0)}, "nothing to tune"),
        ({"levels": {"beauty": [1]}}, "not for 'beauty'"),
        ({"levels": LEVELS | {"concreteness": [-50]}}, "lose more than 2.0%"),
    ],
)
def test_what_cannot_be_tuned_is_explained(material, evaluator, arguments, message):
    with pytest.raises(RerankError, match=message):
        tune(*material, evaluator, **arguments)


def test_the_command_saves_what_search_loads(cli, sample, sample_index, tmp_path):
    inputs, path = ["--index", sample_index, "--topics", sample / "topics.tsv"], tmp_path / "tuned.json"
    judgments = ["--qrels", sample / "qrels.txt", "--labels", sample / "concreteness.qrels"]
    shown = cli("tune", *inputs, *judgments, "--readability", 0.33, "--output", path).stdout
    record = json.loads(path.read_text())
    assert record["settings"]["readability"] == 0.33
    assert record["tuning"]["means"][TUNED][GOAL] > record["tuning"]["means"][ZERO][GOAL]
    flags = shown.partition("Best on all queries: ")[2].split()
    assert cli("search", *inputs, "--settings", path).stdout == cli("search", *inputs, *flags).stdout
