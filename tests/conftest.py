import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import rerank
from eval.peers import pyserini_searcher
from rerank.cli import main
from rerank.cli.demo import SAMPLE
from rerank.retrieval.jvm import java

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of research data."""
    if not os.environ.get("RERANK_DATA"):
        pytest.skip("needs the research data: set RERANK_DATA (see docs/data.md)")
    return Path(os.environ["RERANK_DATA"])


@pytest.fixture(scope="session")
def cli():
    """Run `rerank` in this process, check its exit code, and return click's result."""

    def run(*arguments, exit_code=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments])
        assert result.exit_code == exit_code, result.output
        return result

    return run


@pytest.fixture(scope="session")
def sample():
    """The folder of the demo's sample."""
    return SAMPLE


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    """A real index of the sample. Tests share it, so none may change it."""
    folder = tmp_path_factory.mktemp("sample") / "index"
    rerank.build_index(SAMPLE / "corpus.jsonl", folder)
    return folder


@pytest.fixture(scope="session")
def lucene_searcher():
    """Pyserini's own LuceneSearcher class."""
    return pyserini_searcher()


@pytest.fixture
def pyserini_index(tmp_path):
    """Build an index as a Pyserini user would, from records and Anserini's flags."""

    def build(records, *flags, folder=tmp_path / "pyserini"):
        arguments = ["-index", str(folder), "-input", "", "-collection", "JsonCollection", *flags]
        indexer = java("io.anserini.index.SimpleIndexer")(arguments)
        assert indexer.addRawDocuments([json.dumps(record) for record in records]) == len(records)
        indexer.close()
        return folder

    return build
