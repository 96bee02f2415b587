"""Trains the document models. docs/documents.md describes them."""

from rerank.training.documents.own import from_file
from rerank.training.documents.research import from_research_data

__all__ = ["from_file", "from_research_data"]
