"""The word model, which compiles into models/lexicon.npz. docs/words.md describes it."""

from rerank.training.words.build import LexiconSummary, build_lexicon
from rerank.training.words.ratings import mrc_nouns
from rerank.training.words.validation import Accuracy

__all__ = ["Accuracy", "LexiconSummary", "build_lexicon", "mrc_nouns"]
