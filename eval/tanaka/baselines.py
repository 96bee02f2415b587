"""Section 5.2: the readability measures, and the two baselines for concreteness."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rerank.signals.formulas import formulas
from rerank.signals.models import shipped_models
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.keys import KeyTable, keys_of_words
from rerank.text.stems import stems
from rerank.training.data import read_norms, use_nltk_data
from rerank.training.tanaka import CountFiles

CONTENT_TAGS = ("NN", "VB", "JJ", "RB")


def baselines(texts: Sequence[str]) -> pd.DataFrame:
    words = Words.of(texts, shipped_models().lexicon)
    easy = [str(word) for word in read_norms("dale_chall_easy_words.tsv").word]
    columns = {
        "Flesch": formulas(words)["flesch"],
        "New Dale-Chall": new_dale_chall(words, easy),
        "generality": generality(words, CountFiles().web_counts()),
    }
    return pd.DataFrame(columns | tagged_shares(list(texts)))


def new_dale_chall(words: Words, easy: Sequence[str]) -> np.ndarray:
    """The cloze score of Chall and Dale (1995): higher is easier. A word is easy if its stem is an easy word's."""
    table = KeyTable(np.unique(keys_of_words(stems([word.lower().encode() for word in easy]))))
    hard = ragged.counts(words.tokens.is_word & (table.find(words.stems) < 0), words.tokens.offsets)
    return 64 - 95 * ragged.ratio(hard, words.counts) - 0.69 * formulas(words)["words_per_sentence"]


def generality(words: Words, frequencies: dict[str, int]) -> np.ndarray:
    """Equation 4: the mean log frequency of a text's words. One that the list lacks counts as its rarest."""
    table = KeyTable(keys_of_words([word.encode() for word in frequencies]))
    logs = np.log([*frequencies.values(), min(frequencies.values())])[table.find(words.tokens.keys)]
    return ragged.ratio(ragged.sums(logs * words.tokens.is_word, words.tokens.offsets), words.counts)


def tagged_shares(texts: list[str]) -> dict[str, np.ndarray]:
    """Named entities and content words, each for every word, by NLTK's tagger and chunker."""
    from nltk import PerceptronTagger, Tree, sent_tokenize, word_tokenize
    from nltk.chunk import ne_chunker

    use_nltk_data()
    tagger, chunker = PerceptronTagger(), ne_chunker()
    counts = np.zeros((len(texts), 3))
    for row, text in zip(counts, texts, strict=True):
        for sentence in sent_tokenize(text):
            tagged = tagger.tag(word_tokenize(sentence, preserve_line=True))
            tags = [tag for word, tag in tagged if word[0].isalpha()]
            named = sum(isinstance(part, Tree) for part in chunker.parse(tagged))
            row += named, sum(tag.startswith(CONTENT_TAGS) for tag in tags), len(tags)
    entities, content, total = counts.T
    return {"named entities": ragged.ratio(entities, total), "lexical density": ragged.ratio(content, total)}
