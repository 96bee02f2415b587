"""What the judging has come to: labels to export, and a summary."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rerank.evaluation.agreement import agreement
from rerank.formats import Document
from rerank.web.judging.database import Database
from rerank.web.judging.rubric import SCALES
from rerank.web.judging.verdicts import is_disputed, is_dropped, labels


def records(database: Database, *, by_judge: bool = False) -> Iterator[dict[str, Any]]:
    """One for each rated item, or for each judge of it, in the fields that `eval` and `train` read."""
    kind, rated = database.kind, database.ratings()
    groups: dict[str, str] = {}
    for id, item in database.items().items():
        # A document under two queries stays in one group, so that no fold tests on what it trained on.
        group = groups.setdefault(item.docid, item.qid)
        if not (ratings := rated.get(id)):
            continue
        dropped = is_dropped(ratings)
        head = {"id": str(id), "qid": item.qid, "docid": item.docid, "group": group}
        verdict = {"relevance": int(not dropped)} if kind == "documents" else {}
        texts = {"query": item.query, "text": Document(item.docid, item.text, item.title).contents}
        if not by_judge:
            yield head | verdict | labels(ratings, kind) | {"judges": len(ratings)} | texts
            continue
        for rating in ratings:
            own = {scale: None if dropped else getattr(rating, scale) for scale in SCALES[kind]}
            vote = {"vote": rating.relevance} if rating.relevance else {}
            yield head | verdict | own | {"judge": rating.judge} | vote | texts


def summary(database: Database) -> Iterator[str]:
    kind, items, rated = database.kind, database.items(), database.ratings()
    complete = sum(len(ratings) >= items[id].judges for id, ratings in rated.items())
    yield (
        f"{len(items):,} {kind}: {complete:,} done, {len(rated) - complete:,} waiting for another judge, "
        f"{len(items) - len(rated):,} not rated yet"
    )
    if kind == "documents":
        yield f"dropped as spam or neutral: {sum(map(is_dropped, rated.values())):,}"
    disputed = [ratings for ratings in rated.values() if is_disputed(ratings, kind)]
    waiting = sum(any(rating.look == 1 for rating in ratings) for ratings in disputed)
    yield f"judges more than a point apart: {len(disputed):,}, of which {waiting:,} await a second look"
    for judge, count in Counter(
        rating.judge for ratings in rated.values() for rating in ratings
    ).most_common():
        yield f"{judge} has rated {count:,}"
    # At a second look judges see each other's ratings, so only the first says how well they agree.
    independent = database.ratings(up_to_look=1).values()
    for scale in SCALES[kind]:
        votes = (
            {each.judge: getattr(each, scale) for each in ratings if getattr(each, scale)}
            for ratings in independent
        )
        if agreed := agreement(votes):
            tau = "undefined" if math.isnan(agreed.tau) else f"{agreed.tau:.3f}"
            yield (
                f"{scale} at first look ({agreed.items:,} shared): "
                f"tau {tau}, exact {agreed.exact:.1%}, within one {agreed.within_one:.1%}"
            )
