from contextlib import closing
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rerank.web.judging.database import Database, Item
from rerank.web.judging.desk import Desk
from rerank.web.judging.rubric import questions
from rerank.web.judging.verdicts import Rating, is_dropped


def rate(desk, judge, concreteness, vote="relevant"):
    task = desk.next(judge).task
    desk.rate(Rating(task.item, judge, task.look, vote, concreteness, 3))
    return task


def test_the_rubrics_become_questions():
    relevance, *scales = questions("documents") + questions("snippets")
    assert [level.value for level in relevance.levels] == ["spam", "neutral", "relevant"]
    assert [scale.name for scale in scales] == ["concreteness", "comprehensibility", "readability"]
    for scale in scales:
        assert [level.value for level in scale.levels] == [1, 2, 3, 4, 5]
        assert scale.guidance


@pytest.mark.parametrize(
    ("votes", "dropped"),
    [("r", False), ("n", True), ("nr", False), ("rrrrs", True), ("nnrrr", False), ("nnnrr", True)],
)
def test_a_spam_vote_or_a_neutral_majority_drops_a_document(votes, dropped):
    names = {"r": "relevant", "n": "neutral", "s": "spam"}
    assert is_dropped([Rating(1, str(n), 1, names[vote]) for n, vote in enumerate(votes)]) == dropped


def test_an_item_is_held_for_a_while(study):
    database = study("one", "two")
    desk = Desk(database)
    assert [desk.next(judge).task.item for judge in ("ana", "ben", "ana")] == [1, 2, 1]
    assert desk.next("cy").task is None
    desk = Desk(database, hold_seconds=0)
    assert [desk.next(judge).task.item for judge in ("ana", "ben")] == [1, 1]


def test_a_gap_of_two_points_comes_back_once_to_each_judge(study):
    desk = Desk(study("one", judges=2))
    rate(desk, "ana", 1)
    assert rate(desk, "ben", 3).others == []
    again = rate(desk, "ana", 1)
    assert (again.look, again.yours["concreteness"], again.others[0]["concreteness"]) == (2, 1, 3)
    assert rate(desk, "ben", 3).look == 2
    assert desk.next("ana").task is desk.next("ben").task is desk.next("cy").task is None


def test_a_gap_that_closes_troubles_nobody_else(study):
    desk = Desk(study("one", judges=2))
    for judge, points in (("ana", 1), ("ben", 3), ("ben", 2)):
        rate(desk, judge, points)
    assert desk.next("ana").task is None


def test_a_dropped_document_gets_no_second_look(study):
    desk = Desk(study("one", judges=2))
    rate(desk, "ana", 1, "neutral")
    rate(desk, "ben", 5, "neutral")
    assert desk.next("ana").task is None


@settings(max_examples=10)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=5), st.randoms())
def test_in_any_order_each_item_gets_just_its_judges(wanted, chance):
    with TemporaryDirectory() as folder, closing(Database.create(f"{folder}/db", "documents")) as database:
        database.add(Item(judges, "q", str(n), "", "", "") for n, judges in enumerate(wanted))
        desk = Desk(database)
        while busy := [judge for judge in "abcd" if desk.next(judge).task]:
            rate(desk, chance.choice(busy), chance.randint(1, 5))
        assert [len(ratings) for ratings in database.ratings().values()] == wanted
