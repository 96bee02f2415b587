"""Scores for batches of plain strings."""

from collections.abc import Sequence

import numpy as np

from rerank.errors import RerankError
from rerank.signals.documents import document_signals
from rerank.signals.explain import Explanation, explain
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability import read_snippets, readability, readability_and_faults
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.batches import batches, checked_texts

type Columns = dict[str, np.ndarray]


class Scorer:
    """Each method gives named columns with one value per input: 1 to 5, or NaN if there is nothing to score."""

    def __init__(self, models: Models | None = None) -> None:
        self.models = models or shipped_models()

    def words(self, words: Sequence[str]) -> Columns:
        """`concreteness`, `perceivability` and `imageability` of words and expressions."""
        found = Words.of(checked_texts(words), self.models.lexicon)
        return {name: _mean(found, name) for name in ("concreteness", "perceivability", "imageability")}

    def documents(self, texts: Sequence[str]) -> Columns:
        """`concreteness`, `comprehensibility`, and the paper's `concreteness_avg` and `concreteness_max`."""
        parts = list(batches(checked_texts(texts), len)) or [[]]
        return _join([document_signals(Words.of(part, self.models.lexicon), self.models) for part in parts])

    def explain(self, text: str) -> Explanation:
        """The scores of one text's paragraphs and words, with their places in it."""
        return explain(checked_texts([text])[0], self.models)

    def queries(self, queries: Sequence[str]) -> Columns:
        """`concreteness`, from the query's own words."""
        return {"concreteness": self.documents(queries)["concreteness"]}

    def snippets(
        self, texts: Sequence[str], queries: Sequence[str] | str = "", *, faults: bool = False
    ) -> Columns:
        """`readability` of result snippets, each with its query or all with the same.

        With `faults`, a column of that name holds a tuple of names for each.
        """
        queries = [queries] * len(texts) if isinstance(queries, str) else queries
        if len(queries) != len(texts):
            raise RerankError(
                f"{len(texts)} snippets came with {len(queries)} queries: give one each, or one for all"
            )

        def score(pairs: list[tuple[str, str]]) -> Columns:
            read = read_snippets([query for query, _ in pairs], [text for _, text in pairs], self.models)
            if not faults:
                return {"readability": readability(*read, self.models)}
            scores, names = readability_and_faults(*read, self.models)
            return {"readability": scores, "faults": np.fromiter(names, object)}

        pairs = zip(checked_texts(queries), checked_texts(texts), strict=True)
        return _join([score(part) for part in list(batches(pairs, lambda pair: len(pair[1]))) or [[]]])


def _mean(words: Words, column: str) -> np.ndarray:
    totals = ragged.sums(words.lexicon[column].take(words.units), words.tokens.offsets)
    return np.where(words.scorable, ragged.ratio(totals, words.counts), np.nan)


def _join(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
