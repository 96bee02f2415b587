"""What WordNet says about an entry: the words it inflects, its senses and its relatives."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from nltk.corpus import sentiwordnet, wordnet
from scipy import sparse

from rerank.training.data import use_nltk_data
from rerank.training.embeddings import cached_minilm, unit_rows
from rerank.training.words.ratings import as_entry

PARTS = "nvar"
ROOTS = ["physical_entity.n.01", "abstraction.n.06", "whole.n.02", "living_thing.n.01", "matter.n.03"]


class Dictionary:
    """WordNet, indexed by the lexicon's spelling."""

    def __init__(self) -> None:
        use_nltk_data()
        self.synsets = list(wordnet.all_synsets())
        self.number = {synset: number for number, synset in enumerate(self.synsets)}
        self.lemmas: dict[str, list] = defaultdict(list)
        for synset in self.synsets:
            for lemma in synset.lemmas():
                if entry := as_entry(lemma.name().replace("_", " ")):
                    self.lemmas[entry].append(lemma)
        self.lemmas = dict(self.lemmas)
        with wordnet.open("cntlist.rev") as lines:
            self.tagged_uses = {key: int(uses) for key, _, uses in map(str.split, lines)}

    def bases(self, word: str, parts: str = "nva") -> list[str]:
        """The other words that this one may be an inflection of."""
        if len(word) < 3 or word.endswith("ss"):
            return []
        found = []
        for part in parts:
            # The public `morphy` stops at the first reading, which for `saw` is `saw`.
            for base in wordnet._morphy(word, part):
                irregular = word in wordnet._exception_map[part]
                # `owner` is no comparative of `own`, nor `bed` the past of `be`.
                doubtful = len(base) < 3 or (part == "a" and self._has_part(word, "n"))
                if base != word and (irregular or not doubtful):
                    found.append(base)
        return list(dict.fromkeys(found))

    def _has_part(self, word: str, part: str) -> bool:
        return any(lemma.synset().pos() == part for lemma in self.lemmas.get(word, ()))

    def senses(self, entries: Sequence[str]) -> sparse.csr_array:
        """Entries by synsets: each sense's weight, higher for those often tagged or listed first."""
        rows, columns, weights = [], [], []
        for row, entry in enumerate(entries):
            for form in [entry] if " " in entry else [entry, *self.bases(entry)]:
                for lemma in self.lemmas.get(form, ()):
                    rows.append(row)
                    columns.append(self.number[lemma.synset()])
                    weights.append(self._weight(lemma) * (1 if form == entry else 0.3))
        shape = len(entries), len(self.synsets)
        return sparse.csr_array((weights, (rows, columns)), shape=shape, dtype=np.float32)

    def _weight(self, lemma: "wordnet.Lemma") -> float:
        synset, name = lemma.synset(), lemma.name()
        order = wordnet._lemma_pos_offset_map[name.lower()][synset.pos().replace("s", "a")]
        uses = self.tagged_uses.get(lemma.key(), 0)
        return (uses**0.7 + 2 / (1 + order.index(synset.offset()))) * (1 if name.islower() else 0.3)

    def synset_features(self) -> tuple[np.ndarray, np.ndarray]:
        """For each synset, its gloss's vector; and its lexicographer file, ancestry and sentiment."""
        glosses = cached_minilm([each.definition() for each in self.synsets], "glosses", quantised=True)
        files = np.unique([each.lexname() for each in self.synsets], return_inverse=True)[1]
        roots = [wordnet.synset(name) for name in ROOTS]
        facts = []
        for synset in self.synsets:
            path = synset.hypernym_paths()[0]
            feeling = sentiwordnet.senti_synset(synset.name())
            facts.append(
                [
                    *(root in path for root in roots),
                    *(synset.pos().replace("s", "a") == part for part in PARTS),
                    len(path) / 10,
                    np.log1p(len(synset.hyponyms())) / 3,
                    bool(synset.instance_hypernyms()),
                    feeling.pos_score() * 2,
                    feeling.neg_score() * 2,
                ]
            )
        return unit_rows(glosses), np.hstack([np.eye(files.max() + 1)[files], facts], dtype=np.float32)

    def neighbours(self) -> sparse.csr_array:
        """Synsets by synsets: 1 where one is a kind of the other, like it or derived from it."""
        pairs = []
        for number, synset in enumerate(self.synsets):
            near = synset.hypernyms() + synset.similar_tos() + synset.also_sees()
            for lemma in synset.lemmas():
                linked = lemma.derivationally_related_forms() + lemma.pertainyms() + lemma.antonyms()
                near += [other.synset() for other in linked]
            pairs += [(number, self.number[other]) for other in near]
        size = len(self.synsets)
        links = sparse.csr_array((np.ones(len(pairs), np.float32), np.array(pairs).T), shape=(size, size))
        return (links + links.T).sign()
