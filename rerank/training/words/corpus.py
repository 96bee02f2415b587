"""What running text says about words: how common they are, their parts of speech and their capitals."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import chain, pairwise

import orjson
import pandas as pd

from rerank.training.data import data_path, use_nltk_data
from rerank.training.words.ratings import WORD, without_accents

GENRES = {
    "encyclopaedic": ["wikipedia-en"],
    "medical": ["nfcorpus", "scifact", "cochrane-pairs"],
    "web": ["trec-dl-2019", "trec-dl-2021", "antique"],
}
PARTS = ["noun", "verb", "adjective"]
TAGGED_TEXTS = 1500  # From each collection; tagging is slow.
TOKEN = re.compile(WORD)
MID_SENTENCE = re.compile(r"(?<=[a-z,;] )[A-Za-z]+(?:'[a-z]+)?")


def texts(collection: str) -> Iterator[str]:
    with gzip.open(data_path(f"collections/{collection}/corpus.jsonl.gz")) as lines:
        for line in lines:
            yield without_accents(orjson.loads(line)["contents"])


@dataclass
class Corpus:
    """The words of each genre in order, and how often each spelling stands inside a sentence."""

    tokens: dict[str, list[str]]
    mid_sentence: Counter[str]

    @classmethod
    def read(cls) -> "Corpus":
        corpus = cls({genre: [] for genre in GENRES}, Counter())
        shared: dict[str, str] = {}  # One string for all uses of a word saves a gigabyte.
        for genre, collections in GENRES.items():
            for text in chain.from_iterable(map(texts, collections)):
                words = TOKEN.findall(text.lower())
                corpus.tokens[genre] += map(shared.setdefault, words, words)
                corpus.mid_sentence.update(MID_SENTENCE.findall(text))
        return corpus

    def counts(self) -> pd.DataFrame:
        """Uses by word and genre."""
        return pd.DataFrame({genre: Counter(words) for genre, words in self.tokens.items()}).fillna(0)

    def capitals(self) -> pd.DataFrame:
        """By word, its mid-sentence `uses` and how many of them have a capital (`name`)."""
        uses = pd.Series(self.mid_sentence)
        table = pd.DataFrame({"uses": uses, "name": uses * uses.index.str[0].str.isupper()})
        return table.groupby(uses.index.str.lower()).sum()

    def count_expressions(self, expressions: Set[str]) -> Counter[str]:
        openings = {tuple(expression.split()[:2]) for expression in expressions}
        found: Counter[str] = Counter()
        for words in self.tokens.values():
            for start, pair in enumerate(pairwise(words)):
                if pair in openings:
                    spans = {" ".join(words[start : start + size]) for size in (2, 3, 4)}
                    found.update(spans & expressions)
        return found


def part_of_speech_counts() -> pd.DataFrame:
    """By word, its `uses` and those as each of PARTS: in Brown, and by NLTK's tagger in newer text."""
    from nltk import PerceptronTagger, sent_tokenize
    from nltk.corpus import brown

    use_nltk_data()
    tagger = PerceptronTagger()
    tagged = Counter(brown.tagged_words())
    for collection in chain.from_iterable(GENRES.values()):
        every = [text[:600] for text in texts(collection)]
        for text in every[:: max(1, len(every) // TAGGED_TEXTS)]:
            for sentence in sent_tokenize(text)[:3]:
                tagged.update(tagger.tag(re.findall(r"\w+(?:'\w+)?|[^\w\s]", sentence)))
    # Brown tags the forms of be, do and have apart from other verbs.
    prefixes = [("NN", "NP", "NR"), ("VB", "BE", "DO", "HV"), ("JJ",)]
    rows = [
        (word.lower(), uses, *(uses * tag.startswith(prefix) for prefix in prefixes))
        for (word, tag), uses in tagged.items()
    ]
    return pd.DataFrame(rows, columns=["word", "uses", *PARTS]).groupby("word").sum()
