"""Runs the docs' examples.

`sh` and `python` blocks run in order, a page at a time, in a folder that holds the sample under the names that
the docs use. `console` blocks serve, download or take minutes, so only their options are checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import click
import pytest

from eval.servers import started
from rerank.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SERVERS = {
    "http://127.0.0.1:8000": ["serve"],
    "http://127.0.0.1:8001": ["judge", "serve", "study.db"],
}
# Pyserini's searcher, without the torch that it would import.
PRELUDE = "from eval.peers import pyserini_searcher; pyserini_searcher()\n"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory, sample, sample_index, cli):
    folder = tmp_path_factory.mktemp("docs")
    shutil.copytree(sample, folder, dirs_exist_ok=True)
    shutil.copytree(sample_index, folder / "indexes/mine")
    for name, depth in {"bm25.run": 0, "reranked.run": 100}.items():
        cli(
            "search",
            "--index",
            sample_index,
            "--topics",
            sample / "topics.tsv",
            "--depth",
            depth,
            "--output",
            folder / name,
        )
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, files, tmp_path):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    for name in ("rerank", "eval"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = [block for block in blocks(page, "sh") if "uv run" not in block]  # .ci/run itself tries those.
    python = "".join(blocks(page, "python"))
    scripts = [("bash", "-ec", block) for block in shell]
    if python:
        scripts.append((sys.executable, "-c", PRELUDE * ("LuceneSearcher" in python) + python))

    unmet = set()
    with ExitStack() as servers:
        for program, flag, script in scripts:
            if missing := needs(script):
                unmet |= missing
                continue
            for address, arguments in SERVERS.items():
                if address in script:
                    located = [tmp_path / each if each.endswith(".db") else each for each in arguments]
                    script = script.replace(address, servers.enter_context(started(*located))[0])
            environment = os.environ | {"PATH": path}
            done = subprocess.run([program, flag, script], cwd=tmp_path, env=environment, capture_output=True)
            assert done.returncode == 0, f"{script}\n{done.stderr.decode()}"
    if unmet:
        pytest.skip(f"some examples need {', '.join(sorted(unmet))}")


def needs(script):
    from importlib.util import find_spec

    missing = {name for name in re.findall(r"^import (\w+)", script, re.MULTILINE) if not find_spec(name)}
    if "curl " in script and not shutil.which("curl"):
        missing.add("curl")
    return missing | (
        {"RERANK_DATA"} if "RERANK_DATA" in script and not os.environ.get("RERANK_DATA") else set()
    )


def test_console_examples_name_real_commands_and_options():
    text = "".join(block for page in PAGES for block in blocks(page, "console")).replace("\\\n", "")
    lines = re.findall(r"^\$ rerank (.*)", text, re.MULTILINE)
    assert lines
    for line in lines:
        command, words = main, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        command.make_context(line, words)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
