"""A document model from a user's own ratings. It needs nothing but the installed package."""

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Source, error_at, read_records, record_text
from rerank.formats.fields import DOC_TEXTS, QUERY_IDS, find_field
from rerank.signals.documents import ENCODER, LEARNED, DocumentModel, Windows
from rerank.signals.encoder import Encoder
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.training.documents.model import fit_line, fit_model
from rerank.training.scale import record_rating
from rerank.training.trained import Trained
from rerank.training.trees import out_of_fold

FEWEST_TEXTS = 50
FEWEST_GROUPS = 5


def from_file(
    source: Source,
    models: Models,
    *,
    encoding: str = "utf-8",
    scale: tuple[float, float] = (1, 5),
    target: str = "concreteness",
    column: str | None = None,
) -> Trained:
    """A model of `target` from records of `text`, a rating and perhaps a `group`.

    The rating is in `column`, or else in the field named like the target. `scale` is its worst and its best.
    """
    if target not in LEARNED:
        raise RerankError(f"there is no document model called {target!r}: choose {' or '.join(LEARNED)}")
    rated = _read(source, encoding, scale, (column,) if column else (target, "rating", "label", "score"))
    scorable = Words.of([text for text, _, _ in rated], models.lexicon).scorable
    rated = [each for each, keep in zip(rated, scorable, strict=True) if keep]
    labels, groups = np.array([label for _, label, _ in rated]), [group for _, _, group in rated]
    if len(rated) < FEWEST_TEXTS or len(set(groups)) < FEWEST_GROUPS:
        problem = f"rates {len(rated)} texts in English, in {len(set(groups))} groups"
        raise error_at(source, None, f"{problem}: give at least {FEWEST_TEXTS}, in {FEWEST_GROUPS} groups")
    if not np.ptp(labels):
        raise error_at(source, None, "every rating is the same: rate both high texts and low")

    words, encoder = Words.of([text for text, _, _ in rated], models.lexicon), models.load(ENCODER, Encoder)
    windows = Windows(words, encoder, words.tokens.offsets)
    means = {name: windows.mean(values) for name, values in windows.features.items()}

    def fit(texts: np.ndarray) -> dict[str, np.ndarray]:
        features = {name: values[texts] for name, values in means.items()}
        return fit_model(features, labels[texts], fit_line(features, labels[texts]), encoder)

    scores = out_of_fold(
        lambda train, test: windows.mean(DocumentModel(fit(train)).predict(windows.features))[test], groups
    )
    figures = {
        "texts": len(rated),
        "r": float(np.corrcoef(scores, labels)[0, 1]) if np.ptp(scores) else 0.0,
        "rmse": float(np.sqrt(np.mean((scores - labels) ** 2))),
    }
    return Trained({target: fit(np.arange(len(rated)))}, figures)


def _read(
    source: Source, encoding: str, scale: tuple[float, float], columns: tuple[str, ...]
) -> list[tuple[str, float, str]]:
    """Each rated text, with its rating from 1 to 5 and its group. A text with no group is its own."""
    rated = []
    for line, record in read_records(source, encoding=encoding):
        text = record_text(record, ("text", *DOC_TEXTS), source, line)
        if (rating := record_rating(record, columns, scale, source, line)) is None:
            continue
        group = record.get(find_field(tuple(record), ("group", *QUERY_IDS)) or "")
        rated.append((text, rating, text if group in (None, "") else str(group)))
    return rated
