"""Where the studies' tables and plots go."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

OUTPUT = Path(__file__).parent.parent / "output"


def show(title: str, table: pd.DataFrame | str) -> None:
    text = table if isinstance(table, str) else table.to_string(float_format="{:.3f}".format, na_rep="")
    print(f"{title}\n{text}\n", flush=True)


def beside(ours: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    return pd.concat({"ours": ours, "published": published}, axis=1)


def save(figure: Figure, name: str) -> None:
    OUTPUT.mkdir(exist_ok=True)
    figure.savefig(OUTPUT / f"tanaka-{name}.png", dpi=130)
    print(f"Wrote eval/output/tanaka-{name}.png\n")
