"""Measure runs against relevance judgments and labels such as concreteness."""

from rerank.evaluation.comparison import Comparison
from rerank.evaluation.evaluator import Evaluator, evaluate
from rerank.evaluation.labels import Labels, Scale, read_labels
from rerank.evaluation.results import Evaluation

__all__ = ["Comparison", "Evaluation", "Evaluator", "Labels", "Scale", "evaluate", "read_labels"]
