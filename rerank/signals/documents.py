"""Document signals: the two scores of Tanaka et al. (2013), and boosted trees over word statistics."""

from functools import cache

import numpy as np

from rerank.signals.lexicon import Lexicon
from rerank.signals.model_file import Trees
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.text import ragged

LEARNED = ("concreteness", "comprehensibility")
DOCUMENT_MODELS = ("lexicon", *LEARNED)
"""The model files that document signals depend on."""

WINDOW = 120


def document_signals(words: Words, models: Models) -> dict[str, np.ndarray]:
    """Each signal for each text, NaN where there is nothing to score."""
    signals = span_signals(words, models, words.tokens.offsets)
    return {name: np.where(words.scorable, values, np.nan) for name, values in signals.items()}


def span_signals(words: Words, models: Models, spans: np.ndarray) -> dict[str, np.ndarray]:
    """Each signal for runs of whole paragraphs, given as token offsets."""
    windows = windows_of(words)
    features = window_features(words, windows)
    weights = ragged.counts(words.tokens.is_word, windows)
    per_span = np.searchsorted(windows, spans)
    paper = noun_scores(words, spans)
    signals = {}
    for name in LEARNED:
        model = models.load(name, _model)
        if isinstance(model, str):
            signals[name] = paper[model]
        else:
            scores = model.predict(features).clip(1, 5)
            signals[name] = ragged.ratio(
                ragged.sums(scores * weights, per_span), ragged.sums(weights, per_span)
            )
    return signals | paper


def noun_scores(words: Words, spans: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """Equations 1 and 2: the mean over a document's nouns, and over those of its most concrete paragraph."""
    tokens, lexicon = words.tokens, words.lexicon
    nouns = np.flatnonzero(words["noun"] >= 0.5)
    per_paragraph = np.searchsorted(nouns, tokens.paragraphs)
    totals = ragged.sums(lexicon["concreteness"].take(words.units[nouns]), per_paragraph)
    sizes = np.diff(per_paragraph)
    per_text = np.searchsorted(tokens.paragraphs, tokens.offsets if spans is None else spans)
    return {
        "concreteness_avg": ragged.ratio(ragged.sums(totals, per_text), ragged.sums(sizes, per_text)),
        "concreteness_max": ragged.reduce(np.fmax, ragged.ratio(totals, sizes), per_text, np.nan),
    }


def windows_of(words: Words) -> np.ndarray:
    """Token offsets that cut each paragraph into equal parts of at most WINDOW tokens."""
    paragraphs = words.tokens.paragraphs
    sizes = np.diff(paragraphs)
    parts = -(-sizes // WINDOW)
    offsets = ragged.offsets_of(parts)
    owner = ragged.owners(offsets)
    part = np.arange(offsets[-1]) - offsets[owner]
    return np.append(paragraphs[owner] + sizes[owner] * part // parts[owner], paragraphs[-1])


@cache
def _word_statistics(lexicon: Lexicon) -> tuple[list[str], np.ndarray]:
    content = (lexicon["concreteness"] > 0) * (1 - lexicon["stop"])
    columns = {"content": content, "noun": lexicon["noun"] * content, "verb": lexicon["verb"] * content}
    for name in ("concreteness", "imageability", "age", "frequency", "spoken_frequency", "syllables", "name"):
        columns[f"content_{name}"] = lexicon[name] * content
    for kind in ("noun", "verb"):
        columns[f"{kind}_concreteness"] = lexicon["concreteness"] * columns[kind]
    for level in (2.5, 3.5, 4.0, 4.5):
        columns[f"content_above_{level}"] = (lexicon["concreteness"] > level) * content
    for level in (7, 10, 13):
        columns[f"content_after_{level}"] = (lexicon["age"] > level) * content
    return list(columns), np.array(list(columns.values()), np.float32).T.copy()


def window_features(words: Words, windows: np.ndarray) -> dict[str, np.ndarray]:
    """Means and shares only, so that length earns nothing."""
    from scipy.sparse import csr_array

    tokens = words.tokens
    names, table = _word_statistics(words.lexicon)
    bags = csr_array((np.ones(len(tokens), np.float32), words.rows, windows), (len(windows) - 1, len(table)))
    totals = dict(zip(names, (bags @ table).T, strict=True))
    size = np.diff(windows)
    features = {
        name: ragged.ratio(total, totals[name.partition("_")[0]] if "_" in name else size)
        for name, total in totals.items()
    }
    return features | {
        "capitalised": ragged.counts(tokens.capitalised, windows) / size,
        "numbers": ragged.counts(~tokens.is_word, windows) / size,
        "punctuation": ragged.counts(tokens.after > 0, windows) / size,
        "sentences": np.diff(np.searchsorted(tokens.sentences, windows, side="right")) / size,
    }


def _model(arrays: dict[str, np.ndarray]) -> Trees | str:
    """Trees, or the name of the paper's score that stands in for them."""
    return str(arrays["paper"]) if "paper" in arrays else Trees(arrays["trees"])
