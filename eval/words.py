"""The word model's accuracy on held-out ratings, and checks of the shipped lexicon.

python -m eval.words            everything; fits the model six times
python -m eval.words --shipped  only the checks of the shipped lexicon, which take seconds
"""

from collections import Counter
from itertools import islice

import click
import pandas as pd
from nltk.corpus import cmudict

from rerank.signals.models import shipped_models
from rerank.training.data import use_nltk_data
from rerank.training.words import Accuracy, mrc_nouns
from rerank.training.words.corpus import TOKEN, texts
from rerank.training.words.endings import ending_rows, longest_ending
from rerank.training.words.material import Material
from rerank.training.words.ratings import brysbaert, by_entry, folds, muraki, published_ratings
from rerank.training.words.validation import predict_without


def show(name: str, figure: object) -> None:
    print(f"{name:<52}{figure}", flush=True)


def fifth(rated: pd.Series, material: Material) -> pd.Series:
    """A fixed 20% of the entries that the lexicon can hold."""
    rated = rated[rated.index.isin([*material.words.index, *material.expression_forms])]
    return rated[folds(len(rated)) == 0]


def held_out_fifths(material: Material, ratings: pd.DataFrame) -> None:
    """One fit, without a fifth of Brysbaert's entries and a fifth of Muraki's."""
    entries = fifth(brysbaert(), material)
    expressions = fifth(muraki().filter(like=" "), material)
    predicted = predict_without(material, ratings, entries.index.union(expressions.index))
    words = entries[entries.index.isin(material.words.index)]
    show("Brysbaert, 20% held out", Accuracy.of(predicted.concreteness, entries))
    show("  its single words", Accuracy.of(predicted.concreteness, words))
    for column in "age", "prevalence":
        show(f"  their {column}", Accuracy.of(predicted[column], ratings[column][words.index].dropna()))

    others = material.words.drop(material.with_inflections(words.index), errors="ignore")
    endings = ending_rows(others.join(predicted.concreteness)).concreteness
    guessed = words.index.to_series().map(lambda word: endings[longest_ending(word, endings.index)])
    show("  from their endings alone", Accuracy.of(guessed, words))
    rare = words[material.words.frequency[words.index] < 2]
    show("  the same, for words below Zipf 2", Accuracy.of(guessed, rare))

    show("Muraki, 20% held out", Accuracy.of(predicted.concreteness, expressions))
    parts = expressions.index.to_series().str.split().explode()
    means = parts.map(predicted.concreteness).groupby(level=0).mean()
    show("  the mean of their words", Accuracy.of(means, expressions))


def held_out_mrc(material: Material, ratings: pd.DataFrame) -> None:
    nouns = mrc_nouns()
    tests = [test.index for _, test in nouns.groupby("fold")]
    predicted = pd.concat([predict_without(material, ratings, test, members=1).loc[test] for test in tests])
    scaled = (predicted[["perceivability", "imageability"]] - 1) / 4
    show("MRC nouns, 5 folds, one network each", Accuracy.of(scaled.mean(axis=1), nouns.concreteness))
    for column in scaled:
        show(f"  {column}", Accuracy.of(scaled[column], nouns[column]))


def shipped_lexicon(ratings: pd.DataFrame) -> None:
    lexicon = shipped_models().lexicon
    table = pd.DataFrame(
        {name: lexicon[name][:-1] for name in ("concreteness", "syllables")}, lexicon.entries
    )
    kinds = Counter(
        "endings" if each[0] == "-" else "expressions" if " " in each else "words" for each in table.index
    )
    show("Shipped lexicon", dict(kinds))

    # Rows such as `bank (river)` rate one sense, are no entry, and so drop out.
    glasgow = 1 + (by_entry("glasgow_norms.tsv", "Words", "Concreteness.M") - 1) / 1.5
    glasgow = glasgow[glasgow.index.isin(table.index)]
    seen = glasgow.index.isin(ratings.concreteness.dropna().index)
    show(f"  Glasgow ({seen.mean():.0%} rated in training)", Accuracy.of(table.concreteness, glasgow))
    show("  Glasgow, no concreteness rating in training", Accuracy.of(table.concreteness, glasgow[~seen]))

    use_nltk_data()
    spoken = pd.Series(
        {word: sum(map(str.isdigit, "".join(ways[0]))) for word, ways in cmudict.dict().items()}
    )
    for collection in "trec-dl-2020", "onestop-english", "cacm":
        words = (word for text in islice(texts(collection), 20_000) for word in TOKEN.findall(text.lower()))
        uses = pd.Series(Counter(word.removesuffix("'s") for word in words))
        pronounced = uses.index.intersection(spoken.index)
        right = table.syllables.reindex(pronounced) == spoken[pronounced]
        show(
            f"  running words of {collection}",
            f"{uses[uses.index.isin(table.index)].sum() / uses.sum():.2%} covered; syllables match CMUdict "
            f"on {uses[pronounced][right].sum() / uses[pronounced].sum():.2%}",
        )


@click.command(help=__doc__)
@click.option("--shipped", is_flag=True, help="Skip the figures that need training.")
def main(shipped: bool) -> None:
    ratings = published_ratings()
    if not shipped:
        material = Material.gather(ratings.index, ratings.index[:0], lambda step: click.echo(step, err=True))
        for study in held_out_fifths, held_out_mrc:
            study(material, ratings)
    shipped_lexicon(ratings)


if __name__ == "__main__":
    main()
