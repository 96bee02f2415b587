"""Fit the SVRs and turn their predictions into model files."""

import logging

import numpy as np
import pandas as pd

from rerank.formats import Source, error_at
from rerank.signals.lexicon import Lexicon
from rerank.signals.models import Models
from rerank.training.data import use_nltk_data
from rerank.training.overlay import read_word_ratings
from rerank.training.tanaka.counts import CountFiles
from rerank.training.tanaka.features import singular, term_features
from rerank.training.tanaka.model import QUALITIES, cross_validated, predict, with_concreteness
from rerank.training.trained import Trained
from rerank.training.words import Accuracy, mrc_nouns
from rerank.training.words.ratings import folds

log = logging.getLogger("rerank")

EQUATIONS = {1: "concreteness_avg", 2: "concreteness_max"}
FEWEST_NOUNS = 50
STEP = 10  # Hundredths of a point; the model's error is five times as large.


def from_research_data(models: Models, *, counts: CountFiles | None = None, kernel: str = "rbf") -> Trained:
    """The paper's model, from the MRC nouns. `counts` replaces the stand-ins for Bing and Flickr."""
    return _trained(mrc_nouns(), models, counts, kernel)


def from_file(
    source: Source,
    models: Models,
    *,
    encoding: str = "utf-8",
    scale: tuple[float, float] = (1, 5),
    counts: CountFiles | None = None,
    kernel: str = "rbf",
) -> Trained:
    """The paper's model, from records of `word`, `perceivability` and `imageability`.

    `scale` gives the ratings of the most abstract word there could be, and of the most concrete.
    """
    return _trained(read_rated_nouns(source, encoding, scale), models, counts, kernel)


def equation_file(equation: int) -> dict[str, np.ndarray]:
    """The `concreteness` model that ranks by the paper's equation 1 (average) or 2 (maximum)."""
    return {"paper": np.array(EQUATIONS[equation])}


def read_rated_nouns(source: Source, encoding: str, scale: tuple[float, float]) -> pd.DataFrame:
    """A user's ratings, laid out as `mrc_nouns`. Those of one noun and its plural are averaged."""
    words = (pd.DataFrame(read_word_ratings(source, encoding, scale)) - 1) / 4
    if "perceivability" not in words:  # MRC, like most norms, calls it concreteness.
        words = words.rename(columns={"concreteness": "perceivability"})
    if missing := [name for name in QUALITIES if name not in words]:
        raise error_at(source, None, f"has no {missing[0]} ratings: add a column of that name")
    use_nltk_data()
    kept = words[QUALITIES].assign(noun=[singular(word.replace(" ", "_")) for word in words.index]).dropna()
    nouns = kept.groupby("noun").mean()
    if len(nouns) < FEWEST_NOUNS:
        problem = f"rates {len(nouns)} of WordNet's nouns on both qualities: give {FEWEST_NOUNS} or more"
        raise error_at(source, None, problem)
    for name in QUALITIES:
        if nouns[name].round(9).nunique() == 1:
            raise error_at(source, None, f"every {name} is the same: rate both abstract and concrete nouns")
    if left_out := len(words) - len(kept):
        log.warning("%s: left out %d words that lack a rating or are not WordNet nouns", source, left_out)
    return with_concreteness(nouns).assign(fold=folds(len(nouns)))


def _trained(rated: pd.DataFrame, models: Models, counts: CountFiles | None, kernel: str) -> Trained:
    lexicon = models.lexicon.base
    noun_of = noun_forms(lexicon)
    features = term_features(sorted({*noun_of, *rated.index}), counts or CountFiles())

    held_out = cross_validated(features, rated, kernel)
    accuracy = {name: Accuracy.of(held_out[name], rated[name]) for name in held_out}
    overall = accuracy.pop("concreteness")
    figures = {"nouns": len(rated), "r": overall.r, "tau": overall.tau, "rmse": overall.rmse}
    figures |= {f"{name} r": each.r for name, each in accuracy.items()}

    scores = 1 + 4 * predict(features, rated, kernel).clip(0, 1)
    words = scores.loc[noun_of].set_axis(noun_of.index)
    ratings = _rating_arrays(pd.concat([words, _expression_scores(lexicon, words)]))
    return Trained({"ratings": ratings, "concreteness": equation_file(1)}, figures)


def noun_forms(lexicon: Lexicon) -> pd.Series:
    """For each word of the lexicon that is a WordNet noun or the plural of one, that noun."""
    use_nltk_data()
    nouns = {}
    for word, stop, share in zip(lexicon.entries, lexicon["stop"], lexicon["noun"], strict=False):
        # WordNet lists `in` (an inch), and would read `does` as deer.
        if word.isalpha() and not stop and (noun := singular(word)) and (noun == word or share > 0):
            nouns[word] = noun
    return pd.Series(nouns).sort_index()


def _expression_scores(lexicon: Lexicon, words: pd.DataFrame) -> pd.DataFrame:
    """The paper knows no expressions. Giving each the mean of its nouns makes them count as if they stood alone."""
    entries = pd.Index(lexicon.entries)
    nouns = words.index.intersection(entries[lexicon["noun"][:-1] >= 0.5])
    parts = entries[entries.str.contains(" ")].to_series().str.split().explode()
    parts = parts[parts.isin(nouns)]
    return parts.map(words.concreteness).groupby(level=0).mean().to_frame("concreteness")


def _rating_arrays(scores: pd.DataFrame) -> dict[str, np.ndarray]:
    """The entries as lines, and each score in hundredths, with 0 for none."""
    hundredths = (scores.fillna(0) * 100 / STEP).round() * STEP
    words = np.frombuffer("\n".join(scores.index).encode(), np.uint8)
    return {"words": words} | {str(name): column.to_numpy(np.int16) for name, column in hundredths.items()}
