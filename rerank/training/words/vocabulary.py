"""Choose the lexicon's entries, and gather the plain facts about them."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from nltk.corpus import cmudict, stopwords
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge

from rerank.training.data import read_norms
from rerank.training.words.corpus import Corpus
from rerank.training.words.dictionary import Dictionary
from rerank.training.words.ratings import WORD, by_entry

WORD_COUNT = 158_000
WEB_TOKENS = 1.025e12
SUBTLEX_TOKENS = 51e6
FREQUENCY_FLOOR = 1.0  # The web counts stop at Zipf 1.1.
SPOKEN_FLOOR = 1.3  # One use in SUBTLEX.
CONTRACTS_WITH_S = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how", "let"}


def is_word(entry: str) -> bool:
    """One word, and no possessive."""
    possessive = entry.endswith("'s") and entry[:-2] not in CONTRACTS_WITH_S
    return bool(re.fullmatch(WORD, entry)) and not possessive


def choose_words(corpus: Corpus, dictionary: Dictionary, published: pd.Index, own: pd.Index) -> pd.DataFrame:
    """The rated words and the commonest others, with every column that needs no model of meaning."""
    pronounced = cmudict.dict()
    stop = set(stopwords.words("english"))
    uses = corpus.counts()
    table = pd.DataFrame(
        {
            "web": by_entry("google_1t_unigrams.tsv.gz", "word", "count") / WEB_TOKENS,
            "corpus": (uses / uses.sum()).mean(axis=1),
            "uses": uses.sum(axis=1),
            "spoken": by_entry("subtlex_us.tsv.gz", "Word", "FREQcount"),
        }
    )
    rated = {word for entry in published for word in entry.split()}
    required = stop | rated | set(" ".join(own).split())
    forms = {*table.index, *required, *dictionary.lemmas, *pronounced}
    table = table.reindex(sorted(filter(is_word, forms))).fillna(0)
    known = rated | stop | set(dictionary.lemmas) | set(pronounced)
    table["listed"] = [word in known or bool(dictionary.bases(word)) for word in table.index]
    # A single use is weak evidence that a word will come again.
    chance = table.web + table.corpus * (1 - 0.9 / table.uses.clip(lower=1)) + table.spoken * 2e-9
    priority = (chance + 1e-9) * np.where(table.listed, 5, 1) + table.index.isin(required)
    table = table.loc[priority.nlargest(WORD_COUNT).index].sort_index()

    # Both lists of counts split words at the apostrophe.
    for word in table.index[table.index.str.contains("'")]:
        table.loc[word, "web"] = table.corpus[word]
        table.loc[word, "spoken"] = min(table.spoken.get(part, 0) for part in word.split("'"))
    return pd.DataFrame(
        {
            "frequency": zipf(table.web, FREQUENCY_FLOOR),
            "spoken_frequency": zipf((table.spoken + 1) / SUBTLEX_TOKENS, SPOKEN_FLOOR),
            "syllables": syllables(table.index, pronounced),
            "stop": table.index.isin(stop),
            "listed": table.listed,
        },
        dtype=float,
    )


def zipf(share: pd.Series, floor: float) -> pd.Series:
    """log10 of the uses per billion words."""
    return np.log10((share * 1e9).clip(lower=10**floor)).round(1)


def syllables(words: Sequence[str], pronounced: dict[str, list[list[str]]]) -> list[int]:
    """The count in a word's first pronunciation, else a ridge's estimate from its letters."""

    def patterns(word: str) -> list[str]:
        marked = f"^{word}$"
        pieces = [marked[start : start + size] for size in (2, 3, 4) for start in range(len(marked) - 1)]
        return pieces + ["vowels"] * len(re.findall("[aeiouy]+", word))

    known = {word: sum(sound[-1].isdigit() for sound in ways[0]) for word, ways in pronounced.items()}
    letters = CountVectorizer(analyzer=patterns, min_df=3, dtype=np.float32)
    model = Ridge(alpha=3).fit(letters.fit_transform(known), list(known.values()))
    guesses = model.predict(letters.transform(words)).round()
    return [max(1, int(known.get(word, guess))) for word, guess in zip(words, guesses, strict=True)]


def choose_expressions(
    corpus: Corpus, dictionary: Dictionary, rated: pd.Index, words: pd.DataFrame
) -> dict[str, str]:
    """Rated expressions, WordNet's common ones, and their inflections in use, each with its plain form."""
    known, stop = set(words.index), set(words.index[words.stop > 0])

    def usable(entry: str) -> bool:
        return " " in entry and known.issuperset(entry.split()) and not stop.issuperset(entry.split())

    chosen = set(filter(usable, rated))
    candidates = sorted(chosen.union(filter(usable, dictionary.lemmas)))
    plurals: dict[str, list[str]] = defaultdict(list)
    tenses: dict[str, list[str]] = defaultdict(list)
    for word in words.index:
        for forms, part in (plurals, "n"), (tenses, "v"):
            for base in dictionary.bases(word, part):
                forms[base].append(word)
    plain: dict[str, str] = {}
    for entry in candidates:
        first, *middle, last = entry.split()
        plain |= {" ".join([first, *middle, form]): entry for form in plurals[last]}
        lemmas = dictionary.lemmas.get(entry, ())
        # `water bottle` starts with a noun, so `watering bottle` is no form of it.
        if any(lemma.synset().pos() == "v" for lemma in lemmas) or (not lemmas and entry.split()[1] in stop):
            plain |= {" ".join([form, *middle, last]): entry for form in tenses[first]}
    plain |= {entry: entry for entry in candidates}

    uses = corpus.count_expressions(plain.keys())
    uses.update(dict.fromkeys(read_norms("google_1t_bigrams.tsv.gz").bigram, 2))
    chosen.update(base for form, base in plain.items() if uses[form] >= 2)
    return {
        form: base
        for form, base in sorted(plain.items())
        if base in chosen and (form == base or uses[form]) and usable(form)
    }
