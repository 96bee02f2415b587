"""The default snippet model and the snippet writer, measured.

python -m eval.snippets [model] [people] [writer] [blind]   the named studies, or all
python -m eval.snippets sheet                                the blind pairs, to label
"""

import random
import sys
import zipfile
import zlib
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from eval import snippet_data
from rerank.formats import read_records
from rerank.signals.model_file import read_model
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability import read_snippets, readability, readability_and_faults
from rerank.snippets.writer import write_snippets
from rerank.training.data import data_path
from rerank.training.snippets import predict
from rerank.training.snippets.default import fit_default
from rerank.training.snippets.rated import Rated, research_snippets
from rerank.training.trees import out_of_fold

JUDGMENTS = Path(__file__).parent / "judgments"
SIDES = ("writer", "window")


def table(path: Path) -> pd.DataFrame:
    return pd.DataFrame(record for _, record in read_records(path))


def scores_of(texts, queries=None, models: Models | None = None) -> np.ndarray:
    models = models or shipped_models()
    return readability(
        *read_snippets([""] * len(texts) if queries is None else list(queries), list(texts), models), models
    )


def model() -> None:
    models = shipped_models()
    rated, openers = research_snippets(models), read_model(models.path("readability"))["openers"]
    second = table(JUDGMENTS / "snippets.second-judge.tsv").merge(
        table(data_path("snippets/snippets.jsonl.gz")), on="id"
    )
    columns = (
        second["query"].str.replace("_", " "),
        second.snippet,
        second.readability.astype(float),
        second["query"],
    )
    again = Rated(*(column.to_numpy() for column in columns), np.ones(len(second), bool))
    second_scores = np.full(len(again), np.nan)

    def fold(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        arrays = fit_default(rated[train], openers, models)
        unseen = pd.Series(again.groups).isin(rated.groups[test]).to_numpy()
        second_scores[unseen] = predict(arrays, again[unseen], models)
        return predict(arrays, rated[test], models)

    rows = pd.DataFrame(
        {"score": out_of_fold(fold, rated.groups.tolist()), "label": rated.labels, "group": rated.groups}
    )
    real = rows[rated.is_real]
    print("Pearson's r, 5 folds by query")
    print(f"  all {len(rows):,} snippets: {rows.score.corr(rows.label):.3f}")
    by_group = [each[["score", "label"]].to_numpy() for _, each in real.groupby("group")]
    draws = [
        np.corrcoef(np.vstack(random.Random(seed).choices(by_group, k=len(by_group))).T)[0, 1]
        for seed in range(1000)
    ]
    print(
        f"  {len(real):,} real ones: {real.score.corr(real.label):.3f}, "
        f"95% interval {np.percentile(draws, [2.5, 97.5]).round(3)}"
    )
    print(
        f"  {len(again):,} real ones, second judge: {pd.Series(second_scores).corr(pd.Series(again.labels)):.3f}"
    )

    rows["fault"] = [each or ("none",) for each in readability_and_faults(*rated.read(models), models)[1]]
    print(
        "\nLabels by fault\n",
        rows.explode("fault").groupby("fault").label.agg(["size", "mean"]).sort_values("mean").round(2),
    )


def people() -> None:
    lines, summaries = (
        table(data_path(f"snippets/{name}.jsonl")) for name in ("turku_web_lines", "newsroom_ratings")
    )
    methods = {
        "default": scores_of,
        "kanungo": lambda texts: scores_of(texts, models=Models("kanungo")),
        "length": lambda texts: texts.str.len().to_numpy(),
    }
    sized = lines.text.str.len().between(50, 300)
    figures = defaultdict(dict)
    for name, method in methods.items():
        # A line with no words to score is no main text.
        of_lines, of_summaries = (pd.Series(method(each.text)).fillna(1) for each in (lines, summaries))
        figures[name][f"Turku, {len(lines):,} lines, AUC"] = roc_auc_score(lines.is_main_text, of_lines)
        figures[name][f"Turku, {sized.sum():,} of 50-300 characters, AUC"] = roc_auc_score(
            lines.is_main_text[sized], of_lines[sized]
        )
        for quality in ("fluency", "coherence"):
            figures[name][f"Newsroom {quality}, r"] = of_summaries.corr(summaries[f"{quality}_mean"])
    print(pd.DataFrame(figures).round(3))


@cache
def pairs() -> pd.DataFrame:
    """The writer's snippet and the best window, for each document of each query."""
    rows = []
    for source in snippet_data.passages, snippet_data.pages:
        for query_id, query, texts in source():
            for (doc, text), snippet in zip(
                texts.items(), write_snippets(query, texts.values()), strict=True
            ):
                both = [snippet.text, snippet_data.best_window(query, text)]
                covered = map(len, snippet_data.terms_in(query, both))
                rows.append((source.__name__, query_id, doc, query, *both, *covered))
    return pd.DataFrame(
        rows, columns=["source", "query_id", "doc", "query", *SIDES, *(f"{side}_terms" for side in SIDES)]
    )


def writer() -> None:
    (jar,) = Path(find_spec("pyserini").origin).parent.rglob("anserini*.jar")
    classes = [name for name in zipfile.ZipFile(jar).namelist() if name.startswith("org/apache/lucene/")]
    print(
        f"{jar.name}: {sum('highlight' in name.lower() for name in classes)} "
        f"of {len(classes):,} Lucene entries are a highlighter's"
    )
    for source, rows in pairs().groupby("source"):
        print(
            f"{len(rows)} {source}: the writer covers "
            f"{rows.writer_terms.sum() / rows.window_terms.sum():.1%} as many query terms"
        )
        for side in SIDES:
            default, paper = (
                np.nanmean(scores_of(rows[side], rows["query"], each)) for each in (None, Models("kanungo"))
            )
            print(
                f"  {side}: {default:.2f}, by the paper's model {paper:.2f}; "
                f"{rows[side].str.len().mean():.0f} characters"
            )


def checksum(snippet: str) -> str:
    """Ties a label to the text that was judged, without holding the text."""
    return f"{zlib.crc32(' '.join(snippet.split()).encode()):08x}"


def sheet() -> None:
    """100 pairs from each source, shuffled within and between pairs, each snippet under its checksum."""
    shuffler = random.Random(0)
    for row in (
        pairs().groupby("source").sample(100, random_state=0).sample(frac=1, random_state=0).itertuples()
    ):
        for snippet in shuffler.sample([row.writer, row.window], 2):
            print(checksum(snippet), " ".join(snippet.split()))
        print()


def blind() -> None:
    judged = table(JUDGMENTS / "snippet-pairs.tsv").astype(dict.fromkeys(SIDES, int))
    now = pairs().assign(writer_checksum=pairs().writer.map(checksum))[["query_id", "doc", "writer_checksum"]]
    print(f"{len(judged.merge(now))} of the {len(judged)} judged snippets are what the writer gives today")
    for source, rows in [("all", judged), *judged.groupby("source")]:
        gains = rows.writer - rows.window
        better, worse = int((gains > 0).sum()), int((gains < 0).sum())
        print(
            f"  {source}: writer {rows.writer.mean():.2f}, window {rows.window.mean():.2f}; better in {better}, "
            f"worse in {worse}, the same in {len(rows) - better - worse}; "
            f"sign test p = {binomtest(better, better + worse).pvalue:.1g}"
        )


if __name__ == "__main__":
    studies = {study.__name__: study for study in (model, people, writer, blind)}
    for name in sys.argv[1:] or studies:
        if name not in (*studies, "sheet"):
            sys.exit(__doc__)
        studies.get(name, sheet)()
