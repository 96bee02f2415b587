"""The 21 term features of section 3.1."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from nltk.corpus import sentiwordnet, stopwords, wordnet

from rerank.training.data import use_nltk_data
from rerank.training.tanaka.cooccurrence import sense_cooccurrence
from rerank.training.tanaka.counts import CountFiles

FEATURES = {
    "f1": "popularity_web",
    "f2": "popularity_image",
    "f3": "popularity_photo",
    "f4": "popularity_image_over_web",
    "f5": "popularity_photo_over_web",
    "f6": "annotations",
    "f7": "annotations_uniq",
    "f8": "sense_verbs_max",
    "f9": "sense_verbs_avg",
    "f10": "senses",
    "f11": "depth_freq",
    "f12": "depth_avg",
    "f13": "hyponyms_freq",
    "f14": "hyponyms_avg",
    "f15": "positivity_freq",
    "f16": "negativity_freq",
    "f17": "objectivity_freq",
    "f18": "positivity_avg",
    "f19": "negativity_avg",
    "f20": "objectivity_avg",
    "f21": "characters",
}
MOST_PHOTOS = 500


def term_features(nouns: Sequence[str], files: CountFiles) -> pd.DataFrame:
    """A row for each of some distinct WordNet nouns, and a column for each of FEATURES, in order."""
    use_nltk_data()
    photos = files.photos()
    groups = [
        popularity(nouns, files.web_counts(), files.image_counts(), files.photo_counts(photos)),
        annotations(nouns, photos, frozenset(stopwords.words("english"))),
        sense_verbs(sense_cooccurrence(files.texts(), nouns)),
        senses(nouns),
    ]
    table = pd.concat(groups, axis=1).assign(characters=[len(noun) for noun in nouns])
    return table[list(FEATURES.values())].astype(float)


def popularity(nouns: Sequence[str], web: Counter, image: Counter, photo: Counter) -> pd.DataFrame:
    """f1 to f5. The paper prints f5 as web over web; its prose means photo over web."""
    # Web lists are cut off at some count. A noun below it is rare, not absent, and f4 and f5 divide by it.
    rarest = min(web.values())
    counts = [(web[noun] or rarest, image[noun], photo[noun]) for noun in nouns]
    on_web, in_images, in_photos = np.log10(np.array(counts, float) + 1).T
    columns = {
        "popularity_web": on_web,
        "popularity_image": in_images,
        "popularity_photo": in_photos,
        "popularity_image_over_web": in_images / on_web,
        "popularity_photo_over_web": in_photos / on_web,
    }
    return pd.DataFrame(columns, nouns)


def annotations(nouns: Sequence[str], photos: list[frozenset[str]], stop: frozenset[str]) -> pd.DataFrame:
    """f6 and f7: the other tags, and the distinct ones, for each of a noun's first photos. 0 if it has none."""
    tagged = defaultdict(list)
    for tags in photos:
        kept = tags - stop
        for tag in tags:
            tagged[tag].append(kept)
    rows = []
    for noun in nouns:
        top = tagged[noun][:MOST_PHOTOS]
        others = [tag for tags in top for tag in tags if tag != noun]
        rows.append((len(others) / len(top), len(set(others)) / len(top)) if top else (0, 0))
    return pd.DataFrame(rows, nouns, ["annotations", "annotations_uniq"])


def sense_verbs(cooccurrence: pd.DataFrame) -> pd.DataFrame:
    """f8 and f9."""
    return pd.DataFrame(
        {"sense_verbs_max": cooccurrence.max(axis=1), "sense_verbs_avg": cooccurrence.mean(axis=1)}
    )


def senses(nouns: Sequence[str]) -> pd.DataFrame:
    """f10 to f20: facts of the most frequent sense, which WordNet lists first, and their means over all senses."""
    rows = []
    for noun in nouns:
        for synset in noun_senses(noun):
            feeling = sentiwordnet.senti_synset(synset.name())
            facts = feeling.pos_score(), feeling.neg_score(), feeling.obj_score()
            rows.append((noun, synset.min_depth(), len(synset.hyponyms()), *facts))
    columns = ["noun", "depth", "hyponyms", "positivity", "negativity", "objectivity"]
    by_noun = pd.DataFrame(rows, columns=columns).groupby("noun", sort=False)
    parts = [
        by_noun.size().rename("senses"),
        by_noun.first().add_suffix("_freq"),
        by_noun.mean().add_suffix("_avg"),
    ]
    return pd.concat(parts, axis=1)


def noun_senses(noun: str) -> list:
    """The word's own senses. `wordnet.synsets` would add those of `glass` to `glasses`."""
    return list(dict.fromkeys(lemma.synset() for lemma in wordnet.lemmas(noun, "n")))


def singular(word: str) -> str | None:
    """The WordNet noun that a word is, or else is the plural of."""
    return wordnet.morphy(word, "n")
