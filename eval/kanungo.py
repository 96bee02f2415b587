"""The study of Kanungo and Orr (2009) on model-labelled snippets: table 4 and figures 3 to 9.

python -m eval.kanungo
"""

from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression

from rerank.formats import read_qrels, read_records
from rerank.signals.models import shipped_models
from rerank.signals.readability import paper_features
from rerank.signals.words import Words
from rerank.training.data import data_path
from rerank.training.snippets import predict
from rerank.training.snippets.kanungo import fit_kanungo, halves
from rerank.training.snippets.rated import Rated, research_snippets

OUTPUT = Path(__file__).parent / "output"
# Their "Kincaid" and "Flesch-Kincaid" are taken to be Fathom's `kincaid` and `flesch`.
PUBLISHED = {
    "Fog": 0.016,
    "Flesch-Kincaid grade": -0.027,
    "Flesch reading ease": 0.023,
    "Linear": -0.001,
    "Collins-Thompson-Callan": 0.060,
    "Boosted trees": 0.632,
}
LEVELS = {
    "onestop-english": {"elementary": 0, "intermediate": 1, "advanced": 2},
    "wiki-simple-pairs": {"lay": 0, "expert": 2},
    "cochrane-pairs": {"lay": 1, "expert": 2},
}


class UnigramLevels:
    """Reading level from a smoothed unigram model of each level, after Collins-Thompson and Callan."""

    def __init__(self, texts: list[str], levels: np.ndarray) -> None:
        words = Words.of(texts, shipped_models().lexicon)
        counts = pd.crosstab(words.stems, levels[words.tokens.text])
        counts = counts[counts.sum(axis=1) > 1]
        # Good and Turing's share for the words that a level lacks; then each level borrows from its neighbours.
        unseen = (counts == 1).sum() / counts.sum()
        chances = (counts / counts.sum() * (1 - unseen)).where(
            counts > 0, unseen / (counts == 0).sum(), axis=1
        )
        self.levels = counts.columns.to_numpy()
        nearness = np.exp(-2.0 * (self.levels[:, None] - self.levels) ** 2)
        self.logs = np.log(chances @ (nearness / nearness.sum(axis=0)))

    def predict(self, words: Words) -> np.ndarray:
        """The expected level of each text."""
        by_token = self.logs.reindex(words.stems, fill_value=0)
        logs = (
            by_token.groupby(words.tokens.text)
            .sum()
            .reindex(range(len(words.counts)), fill_value=0)
            .to_numpy()
        )
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return odds @ self.levels / odds.sum(axis=1)


def level_model() -> UnigramLevels:
    """Trained on four fifths of the levelled texts, and checked on the rest."""
    rows = pd.DataFrame(
        (record["contents"], levels[record["level"]], f"{name} {record['pair']}")
        for name, levels in LEVELS.items()
        for _, record in read_records(data_path(f"collections/{name}/corpus.jsonl.gz"))
    ).set_axis(["text", "level", "pair"], axis=1)
    held_out = rows.pair.factorize()[0] % 5 == 0
    model = UnigramLevels(rows.text[~held_out].tolist(), rows.level[~held_out].to_numpy())
    guessed = model.predict(Words.of(rows.text[held_out], shipped_models().lexicon))
    print(
        f"The unigram model on held-out levelled texts: r = {np.corrcoef(guessed, rows.level[held_out])[0, 1]:.3f}"
    )
    return model


def scatter(name: str, scores: pd.DataFrame, labels: np.ndarray) -> None:
    figure = Figure(figsize=(3.6 * scores.shape[1], 3.4), layout="constrained")
    jitter = np.random.default_rng(0).uniform(-0.15, 0.15, len(labels))
    for axes, column in zip(figure.subplots(1, scores.shape[1]), scores, strict=True):
        axes.plot(labels + jitter, scores[column], ".", markersize=2, alpha=0.4)
        r = np.corrcoef(labels, scores[column])[0, 1]
        axes.set(xlabel="model-labelled readability (jittered)", ylabel=column, title=f"r = {r:.3f}")
    figure.savefig(OUTPUT / name, dpi=130)


def influence(booster: lightgbm.Booster) -> None:
    gains = pd.Series(booster.feature_importance("gain"), booster.feature_name()).sort_values()
    shares = 100 * gains / gains.sum()
    print("\nFigure 5: relative influence (published order: CAPFRAC, PUNCFRAC, STOPFRAC, CPWRD)")
    print(", ".join(f"{name} {share:.1f}" for name, share in shares[::-1].items()))
    figure = Figure(figsize=(5.5, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="relative influence, %")
    axes.barh(shares.index, shares)
    figure.savefig(OUTPUT / "kanungo-figure-5.png", dpi=130)


def examples(rated: Rated, scores: np.ndarray) -> None:
    cases = {6: (1, 1), 7: (1, -1), 8: (5, -1), 9: (5, 1)}
    for number, (label, direction) in cases.items():
        print(
            f"\nFigure {number}: real snippets labelled {label} with the "
            f"{'lowest' if direction > 0 else 'highest'} scores"
        )
        which = np.flatnonzero((rated.labels == label) & rated.is_real)
        for place in which[np.argsort(direction * scores[which])[:3]]:
            print(f"  {scores[place]:.2f}  [{rated.queries[place]}]  {rated.texts[place]}")


def judgments() -> None:
    """Section 4's checks of the labels themselves."""
    labelled = {each["id"]: each for _, each in read_records(data_path("labels/snippets.jsonl.gz"))}
    second = read_records(Path(__file__).parent / "judgments/snippets.second-judge.tsv")
    shared = [each for _, each in second if each["id"] in labelled]
    both = np.array([(float(each["readability"]), labelled[each["id"]]["readability"]) for each in shared])
    gaps = abs(both[:, 0] - both[:, 1])
    print(
        f"\nTwo model judges on {len(both)} snippets: r = {np.corrcoef(both.T)[0, 1]:.2f}; the same "
        f"{np.mean(gaps == 0):.1%}, within 1 {np.mean(gaps <= 1):.1%} (published: 46.4%, 84.5%)"
    )
    qrels = read_qrels(data_path("collections/trec-dl-2021/qrels.txt"))
    pairs = [
        (grade, labelled[key]["readability"])
        for query, grades in qrels.items()
        for doc, grade in grades.items()
        if (key := f"trec-dl-2021-{query}-{doc}") in labelled
    ]
    print(
        f"Relevance against readability on {len(pairs)} extracts: "
        f"r = {np.corrcoef(pairs, rowvar=False)[0, 1]:.2f} (published: 0.24)"
    )


def main() -> None:
    models = shipped_models()
    rated = research_snippets(models)
    train, test = (rated[half] for half in halves(rated))
    known, unknown = (pd.DataFrame(paper_features(*half.read(models)), dtype=float) for half in (train, test))
    arrays = fit_kanungo(train, np.zeros(0, np.uint8), models)
    booster = lightgbm.Booster(model_str=arrays["trees"].tobytes().decode())
    columns = [
        unknown.FOG,
        unknown.FLESCH_KINCAID,
        unknown.FLESCH,
        LinearRegression().fit(known, train.labels).predict(unknown),
        level_model().predict(test.read(models)[0]),
        predict(arrays, test, models),
    ]
    scores = pd.DataFrame(dict(zip(PUBLISHED, columns, strict=True)))
    labels = pd.Series(test.labels)
    table = {
        "published": PUBLISHED,
        "all": scores.corrwith(labels),
        "real": scores[test.is_real].corrwith(labels),
    }
    print(
        f"\nTable 4: Pearson's r; {len(train):,} snippets to train, {len(test):,} to test, {booster.num_trees()} trees"
    )
    print(pd.DataFrame(table).round(3))

    OUTPUT.mkdir(exist_ok=True)
    scatter("kanungo-figure-3.png", scores.iloc[:, :3], test.labels)
    scatter("kanungo-figure-4.png", scores[["Linear", "Boosted trees"]], test.labels)
    influence(booster)
    examples(test, scores["Boosted trees"].to_numpy())
    judgments()
    print(f"\nFigures 3 to 5 are in {OUTPUT}")


if __name__ == "__main__":
    main()
