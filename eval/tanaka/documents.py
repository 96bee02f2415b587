"""Section 5.2: tables 6 and 7, the conditional probabilities and figure 3."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import kendalltau
from sklearn.metrics import precision_recall_curve

from eval.tanaka import judged, published
from eval.tanaka.output import save, show

RECALLS = np.arange(11) / 10
METHODS = [*published.METHODS, judged.DEFAULT_MODEL]


def probabilities(labels: pd.DataFrame) -> list[float]:
    """In the order of the paper's. A label of 3 is neither high nor low."""
    concrete, abstract = labels.concreteness > 3, labels.concreteness < 3
    easy, hard = labels.comprehensibility > 3, labels.comprehensibility < 3
    return [easy[concrete].mean(), easy[abstract].mean(), concrete[hard].mean(), concrete[easy].mean()]


def eleven_points(is_true: pd.Series, scores: pd.Series) -> list[float]:
    """The best precision at each tenth of recall or beyond."""
    # The curve's last point is a precision of 1 that no ranking earned.
    precision, recall = (values[:-1] for values in precision_recall_curve(is_true, scores)[:2])
    return [precision[recall >= level].max() for level in RECALLS]


def taus(sets: dict[str, pd.DataFrame], columns: list[str], label: str, theirs: dict) -> pd.DataFrame:
    found = {
        name: {column: tuple(kendalltau(table[column], table[label])) for column in columns}
        for name, table in sets.items()
    }
    table = pd.DataFrame(found | {"published": theirs})
    return table.map(lambda pair: "{:.3f} ({:.3f})".format(*pair), na_action="ignore")


def study() -> None:
    pages = judged.pages()
    pooled = {"all pages": pages, "DL 2019": judged.passages()}
    sets = {str(form): part for form, part in pages.groupby("form", sort=False)} | pooled
    sets = {name: table.assign(**{"judged concreteness": table.concreteness}) for name, table in sets.items()}
    show("Model-labelled texts", ", ".join(f"{name}: {len(table):,}" for name, table in sets.items()))

    ours = pd.DataFrame(
        {name: probabilities(table) for name, table in sets.items()}, list(published.PROBABILITIES)
    )
    show(
        "Section 5.2.1: conditional probabilities", ours.assign(published=pd.Series(published.PROBABILITIES))
    )
    table_6 = taus(sets, list(published.TABLE_6), "comprehensibility", published.TABLE_6)
    show("Table 6: Kendall's tau (p) with comprehensibility", table_6)
    show(
        "Table 7: Kendall's tau (p) with concreteness", taus(sets, METHODS, "concreteness", published.TABLE_7)
    )

    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, (name, table) in zip(figure.subplots(1, 2), pooled.items(), strict=True):
        is_true = table.concreteness >= 4
        curves = pd.DataFrame({method: eleven_points(is_true, table[method]) for method in METHODS}, RECALLS)
        show(
            f"Figure 3, {name}: precision by recall; {is_true.mean():.1%} are labelled 4 or more "
            f"(published: {published.PRECISION_AT_HALF_RECALL:.2f} at 0.5)",
            curves.T,
        )
        curves.plot(
            ax=axes, style=["v-", "^-", "o-", "x--", "s-"], ms=4, ylim=(0, 1.03), title=name, legend=False
        )
        axes.axhline(is_true.mean(), color="grey", linestyle=":", label="share of true documents")
        axes.set(xlabel="recall", ylabel="interpolated precision")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    save(figure, "figure-3")
