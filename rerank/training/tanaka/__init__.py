"""The term model of Tanaka et al. (2013), which compiles into models/tanaka. docs/tanaka.md describes it."""

from rerank.training.tanaka.build import equation_file, from_file, from_research_data
from rerank.training.tanaka.counts import CountFiles

__all__ = ["CountFiles", "equation_file", "from_file", "from_research_data"]
