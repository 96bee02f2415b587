"""Find the research data, which is not shipped, through the settings that name its folders."""

import csv
import os
from pathlib import Path
from typing import TYPE_CHECKING

from rerank.errors import RerankError

if TYPE_CHECKING:
    import pandas as pd


def setting_path(setting: str, name: str, holds: str) -> Path:
    """The path of `name` inside the folder that the environment variable `setting` names."""
    folder = os.environ.get(setting)
    if not folder:
        raise RerankError(f"training needs {holds}: set {setting} to its folder (see docs/data.md)")
    path = Path(folder).expanduser() / name
    if not path.exists():
        raise RerankError(f"{path}: not found; {setting} must name the folder of {holds} (see docs/data.md)")
    return path


def data_path(name: str) -> Path:
    """A file or folder of the research data, such as `norms/mrc.tsv`."""
    return setting_path("RERANK_DATA", name, "the research data")


def read_norms(name: str) -> "pd.DataFrame":
    """A table in `norms/`. Nothing is quoted there, and "null" and "true" are words."""
    import pandas as pd

    return pd.read_csv(
        data_path(f"norms/{name}"),
        sep="\t",
        quoting=csv.QUOTE_NONE,
        keep_default_na=False,
        na_values=["", "NA", "#N/A"],
    )


def use_nltk_data() -> None:
    """Let NLTK find the WordNet, tagger and corpora that lie with the research data."""
    import nltk

    folder = str(data_path("nltk_data"))
    if folder not in nltk.data.path:
        nltk.data.path.insert(0, folder)
