"""Everything that the word model learns from apart from the ratings, gathered once for any number of fits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from rerank.training.embeddings import cached_minilm
from rerank.training.words import relatives
from rerank.training.words.corpus import Corpus, part_of_speech_counts
from rerank.training.words.dictionary import Dictionary
from rerank.training.words.features import sense_features, word_features
from rerank.training.words.network import Network
from rerank.training.words.vocabulary import choose_expressions, choose_words

PRIOR_USES = 3


@dataclass
class Material:
    words: pd.DataFrame
    """By word, the lexicon's columns that need no ratings."""
    features: np.ndarray
    plain: np.ndarray
    """For each word, the row of its plain form: `dog` for `dogs` and for `dog`."""
    inflected: np.ndarray
    """For each word, the share of its prediction that comes from that form."""
    family: sparse.csr_array
    relations: list[sparse.csr_array]
    expressions: pd.Index
    """The expressions in their plain forms."""
    expression_features: np.ndarray
    expression_forms: dict[str, str]
    """Every expression of the lexicon, with its plain form."""

    @classmethod
    def gather(cls, published: pd.Index, own: pd.Index, report: Callable[[str], None]) -> "Material":
        """`published` and `own` name the rated entries, which the lexicon must hold."""
        report("choosing the entries")
        corpus, dictionary = Corpus.read(), Dictionary()
        words = choose_words(corpus, dictionary, published, own)
        forms = choose_expressions(corpus, dictionary, published.union(own), words)
        expressions = pd.Index(sorted(set(forms.values())))
        spellings = list(words.index)

        report("embedding words, expressions and glosses")
        bases = {word: dictionary.bases(word) for word in spellings}
        plain, inflected = plain_forms(words, bases, dictionary)
        senses, synsets = dictionary.senses(spellings), dictionary.synset_features()
        features = word_features(words, plain, sense_features(senses, *synsets))
        expression_vectors = cached_minilm(list(expressions), "expressions", quantised=True)
        expression_senses = sense_features(dictionary.senses(list(expressions)), *synsets)

        report("learning parts of speech and names")
        words = words.join(usage_shares(words.index, features, [part_of_speech_counts(), corpus.capitals()]))
        family = relatives.families(spellings, bases)
        relations = relatives.spelling_relations(spellings, set(published))
        relations += relatives.meaning_relations(senses, dictionary.neighbours())
        return cls(
            words,
            features,
            plain,
            inflected,
            family,
            [relatives.outside_family(relation, family) for relation in relations],
            expressions,
            np.hstack([expression_vectors * 12, expression_senses]),
            forms,
        )

    def with_inflections(self, entries: pd.Index) -> pd.Index:
        """The entries and all their other forms: what a fair test hides from training."""
        words = self.words.index[self.family @ self.words.index.isin(entries).astype("f") > 0]
        plain = {self.expression_forms.get(entry) for entry in entries}
        expressions = [form for form, base in self.expression_forms.items() if base in plain]
        return entries.union(words).union(expressions)


def plain_forms(
    words: pd.DataFrame, bases: dict[str, list[str]], dictionary: Dictionary
) -> tuple[np.ndarray, np.ndarray]:
    """See `Material.plain` and `Material.inflected`."""
    row_of = {word: row for row, word in enumerate(words.index)}
    frequency = words.frequency.to_numpy()
    plain, inflected = np.arange(len(words)), np.zeros(len(words), np.float32)
    for word, row in row_of.items():
        host, _, clitic = word.removesuffix("n't").partition("'")
        contraction = clitic in {"s", "d", "m", "ll", "re", "ve"} or word.endswith("n't")
        forms = (
            [{"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}.get(host, host)]
            if contraction
            else bases[word]
        )
        if rows := [row_of[form] for form in forms if form in row_of]:
            base = max(rows, key=frequency.__getitem__)
            # `james` only looks like a form of a much rarer word.
            if frequency[base] > frequency[row] - 1.2:
                plain[row] = base
                # People rate `walked` and `walking` apart from `walk`, and `glasses` apart from `glass`.
                plural = word not in dictionary.lemmas and (word.endswith("s") or dictionary.bases(word, "n"))
                inflected[row] = 1 if contraction else 0.7 if plural else 0
    return plain, inflected


def usage_shares(words: pd.Index, features: np.ndarray, tallies: list[pd.DataFrame]) -> pd.DataFrame:
    """The share of each word's `uses` in a tally's other columns, with a network's guess as the prior."""
    tallies = [tally.reindex(words, fill_value=0) for tally in tallies]
    counts = pd.concat([tally.drop(columns="uses") for tally in tallies], axis=1)
    uses = np.hstack([np.tile(tally[["uses"]], tally.shape[1] - 1) for tally in tallies])
    seen = uses.min(axis=1) > 0
    observed, trust = (counts / uses).to_numpy(), uses / (uses + 2)
    network = Network(hidden=(256,), epochs=5).fit(features[seen], observed[seen], trust[seen])
    # A straight output never quite reaches 0 or 1, though most words do.
    prior = np.clip(network.predict(features) * 1.1 - 0.05, 0, 1)
    shares = (counts + PRIOR_USES * prior) / (uses + PRIOR_USES)
    parts = list(tallies[0].columns.drop("uses"))
    shares[parts] = shares[parts].div(shares[parts].sum(axis=1).clip(lower=1), axis=0)
    return shares
