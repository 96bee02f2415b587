import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from rerank.cli import main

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
