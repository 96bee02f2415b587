"""People's ratings of words and expressions, pooled into one table with a column for each quality."""

import re
import unicodedata
from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from rerank.errors import RerankError
from rerank.training.data import read_norms, use_nltk_data

WORD = r"[a-z]+(?:'[a-z]+)?"
ENTRY = re.compile(rf"{WORD}(?: {WORD}){{0,3}}")
SENSES = ["Visual", "Auditory", "Haptic", "Interoceptive", "Gustatory", "Olfactory", "Max_perceptual"]
OWN_WEIGHT = 3.0  # A user's rating counts as this many published panels.


def without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).replace("’", "'")


def as_entry(text: str) -> str | None:
    """`Ice-Cream` as the lexicon spells it, or None if it cannot be an entry."""
    entry = " ".join(re.sub(r"-|'s\b", " ", without_accents(text).lower()).split())
    return entry if ENTRY.fullmatch(entry) else None


def by_entry(file: str, key: str, column: str) -> pd.Series:
    """One column of a file of norms, with a row for each entry."""
    table = read_norms(file).dropna(subset=[key, column])
    return table[column].groupby(table[key].map(as_entry)).mean()


def brysbaert() -> pd.Series:
    return by_entry("brysbaert2014_concreteness.tsv.gz", "Word", "Conc.M")


def muraki() -> pd.Series:
    return by_entry("muraki2023_multiword_concreteness.tsv.gz", "Expression", "Mean_C")


def mrc_nouns() -> pd.DataFrame:
    """Tanaka et al.'s nouns, by word: `perceivability`, `imageability`, their mean `concreteness`
    (all on the paper's 0-1 scale) and the `fold`, 0 to 4, that every model is tested on."""
    from nltk.corpus import wordnet

    use_nltk_data()
    table = read_norms("mrc.tsv").query("pos == 'N'").dropna(subset=["CNC", "IMG"])
    nouns = (table.groupby(table.word.str.lower())[["CNC", "IMG"]].mean() - 100) / 600
    nouns = nouns.loc[[word for word in nouns.index if wordnet.lemmas(word, "n")]]
    nouns.columns = ["perceivability", "imageability"]
    return nouns.assign(concreteness=nouns.mean(axis=1), fold=folds(len(nouns)))


def folds(rows: int, count: int = 5) -> np.ndarray:
    """A fold for each row, the same on every call."""
    fold = np.zeros(rows, int)
    for number, (_, test) in enumerate(KFold(count, shuffle=True, random_state=0).split(fold)):
        fold[test] = number
    return fold


def published_ratings() -> pd.DataFrame:
    """Every training source, by entry. Glasgow's norms are kept for testing and never read here."""

    def on_five_points(file: str, key: str, column: str) -> pd.Series:
        return 1 + (by_entry(file, key, column) - 100) / 150

    perceivability = on_five_points("mrc.tsv", "word", "CNC")
    columns = {
        "concreteness": pooled(brysbaert(), perceivability, muraki()),
        "perceivability": perceivability,
        "imageability": pooled(
            on_five_points("mrc.tsv", "word", "IMG"),
            by_entry("cortese2004_imageability.tsv", "item", "rating"),
            by_entry("bristol2006_imageability.tsv", "WORD", "IMG"),
        ),
        "age": by_entry("kuperman2012_aoa.tsv.gz", "Word", "Rating.Mean"),
        "prevalence": by_entry("brysbaert2019_prevalence.tsv", "word", "Pknown"),
    }
    for sense in SENSES:
        columns[sense.lower()] = by_entry("lancaster_perceptual_strength.tsv.gz", "Word", sense)
    return pd.DataFrame(columns).sort_index().assign(weight=1.0)


def pooled(main: pd.Series, *others: pd.Series) -> pd.Series:
    """The mean of several panels, each moved to the first one's scale by the words they share."""
    panels = [main]
    for other in others:
        ours, theirs = main.align(other, join="inner")
        if len(ours) < 100:  # Too few to set a scale by: assume the same mean and spread.
            ours, theirs = main, other
        panels.append((other - theirs.mean()) / theirs.std() * ours.std() + ours.mean())
    return pd.concat(panels, axis=1).mean(axis=1)


def own_ratings(ratings: Mapping[str, float]) -> pd.Series:
    """A user's concreteness ratings, checked, by entry."""
    for text, rating in ratings.items():
        if as_entry(text) is None:
            raise RerankError(f"cannot rate {text!r}: give one to four words, of letters only")
        if not 1 <= rating <= 5:
            raise RerankError(f"{text!r} is rated {rating}: give a number from 1 to 5")
    return pd.Series(dict(ratings), dtype=float).groupby(as_entry).mean()


def with_own(published: pd.DataFrame, own: pd.Series) -> pd.DataFrame:
    """The table with a user's ratings in place of the published concreteness, and weighing more."""
    table = published.reindex(published.index.union(own.index))
    table.loc[own.index, "concreteness"] = own
    table.loc[own.index, "weight"] = OWN_WEIGHT
    return table
