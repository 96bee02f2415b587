"""Comprehension-driven search: rerank by relevance, concreteness and readability."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Names load on first use, so that importing the package costs nothing.
if TYPE_CHECKING:
    from rerank.errors import RerankError as RerankError
    from rerank.evaluation import evaluate as evaluate
    from rerank.evaluation.queries import predict_queries as predict_queries
    from rerank.evaluation.tuning import tune as tune
    from rerank.formats import Document as Document
    from rerank.formats import read_collection as read_collection
    from rerank.formats import read_run as read_run
    from rerank.formats import read_topics as read_topics
    from rerank.ranking.expansion import suggest_terms as suggest_terms
    from rerank.ranking.record import save_run as save_run
    from rerank.ranking.reranker import Reranker as Reranker
    from rerank.ranking.reranker import rank as rank
    from rerank.ranking.rescoring import rescore as rescore
    from rerank.ranking.results import Hit as Hit
    from rerank.ranking.results import Ranking as Ranking
    from rerank.ranking.results import as_run as as_run
    from rerank.ranking.searcher import Searcher as Searcher
    from rerank.retrieval.annotation import annotate as annotate
    from rerank.retrieval.build import build_index as build_index
    from rerank.retrieval.index import Index as Index
    from rerank.retrieval.jvm import start_java as start_java
    from rerank.signals.models import Models as Models
    from rerank.signals.scorer import Scorer as Scorer
    from rerank.snippets.writer import Snippet as Snippet
    from rerank.snippets.writer import write_snippets as write_snippets

_MODULES = {
    "errors": ["RerankError"],
    "evaluation": ["evaluate"],
    "evaluation.queries": ["predict_queries"],
    "evaluation.tuning": ["tune"],
    "formats": ["Document", "read_collection", "read_run", "read_topics"],
    "ranking.expansion": ["suggest_terms"],
    "ranking.record": ["save_run"],
    "ranking.reranker": ["Reranker", "rank"],
    "ranking.rescoring": ["rescore"],
    "ranking.results": ["Hit", "Ranking", "as_run"],
    "ranking.searcher": ["Searcher"],
    "retrieval.annotation": ["annotate"],
    "retrieval.build": ["build_index"],
    "retrieval.index": ["Index"],
    "retrieval.jvm": ["start_java"],
    "signals.models": ["Models"],
    "signals.scorer": ["Scorer"],
    "snippets.writer": ["Snippet", "write_snippets"],
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'rerank' has no attribute {name!r}")
    return getattr(import_module(f"rerank.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULE_OF)
