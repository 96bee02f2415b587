"""Whatever stops a rebuild, the earlier index opens, and running the command again succeeds."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rerank import Document, Index, RerankError, Searcher, annotate, build_index
from rerank.store.folders import current, writing_folder

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

OLD, NEW = [Document("old", "A cat.")], [Document("new", "A cat.")]

# Sends itself a signal just before its nth operation on a file.
WRITER = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
from pathlib import Path
from rerank.store.folders import writing_folder
import filelock
folder, left, sent = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
def knock(event, arguments):
    global left
    if event in ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir"):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), sent)
sys.addaudithook(knock)
with writing_folder(folder, print) as new:
    for name in "ab":
        (new / name).write_text("new")
os._exit(0)
"""

REBUILD = """
import os, resource, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from rerank.cli import main
if sys.argv[1] == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
else:
    def knock(event, arguments):
        if event == "open" and str(arguments[0]).endswith(sys.argv[2]):
            os.kill(os.getpid(), int(sys.argv[1]))
    sys.addaudithook(knock)
main(sys.argv[3:])
"""


def found(folder):
    return Searcher(folder).search("cat").ids


def fill(folder, text):
    with writing_folder(folder, print) as new:
        for name in "ab":
            (new / name).write_text(text, encoding="utf-8")


def contents(folder):
    return [path.read_text(encoding="utf-8") for path in current(folder).iterdir()]


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_folder_is_whole_after_a_signal_at_every_step(tmp_path, sent):
    folder, seen = tmp_path / "folder", set()
    for step in range(1, 100):
        fill(folder, "old")
        assert contents(folder) == ["old", "old"]
        done = subprocess.run(
            [sys.executable, "-c", WRITER, folder, str(step), str(int(sent))], capture_output=True
        )
        if done.returncode == 0:
            break
        assert done.returncode == -sent, done.stderr
        seen.add(tuple(contents(folder)))
    assert seen == {("old", "old"), ("new", "new")}


@pytest.mark.parametrize(
    ("knock", "when", "message"),
    [
        ("9", "rows_by_id.bin", ""),
        ("2", "ids.bin", "Aborted"),
        ("full", "20000", "too large"),
        ("full", "400", "too large|disk full"),
    ],
    ids=["kill", "ctrl-c", "full-disk", "full-disk-in-lucene"],
)
def test_the_earlier_index_outlives_a_failed_rebuild(tmp_path, sample, cli, knock, when, message):
    folder, collection = tmp_path / "index", sample / "corpus.jsonl"
    if when == "400":  # Small enough for the store's files to fit.
        collection = tmp_path / "one.jsonl"
        collection.write_text('{"id": "new", "contents": "A dog."}', encoding="utf-8")
    build_index(OLD, folder)
    arguments = ["index", "--input", collection, "--index", folder, "--overwrite"]
    done = subprocess.run(
        [sys.executable, "-c", REBUILD, knock, when, *arguments], capture_output=True, text=True
    )
    assert done.returncode and "Traceback" not in done.stderr
    assert any(part in done.stderr for part in message.split("|")), done.stderr
    assert found(folder) == ["old"]
    cli(*arguments)
    assert "old" not in found(folder)
    assert not list(tmp_path.glob(".index.rerank-[pe]*"))


def test_a_second_writer_is_turned_away(tmp_path):
    def documents():
        with pytest.raises(RerankError, match="another process"):
            build_index(NEW, tmp_path / "index", overwrite=True)
        yield from OLD

    build_index(documents(), tmp_path / "index")
    assert found(tmp_path / "index") == ["old"]


@pytest.mark.parametrize("harm", [lambda data: data[:-1], lambda data: bytes([data[0] ^ 1]) + data[1:], None])
def test_any_damage_to_the_store_is_refused_and_annotate_mends_it(tmp_path, harm):
    build_index(OLD, tmp_path / "index")
    for path in list((tmp_path / "index" / "signals").iterdir()):
        whole = path.read_bytes()
        path.write_bytes(harm(whole)) if harm else path.unlink()
        with pytest.raises(RerankError, match=r"damaged.*rerank annotate"):
            found(tmp_path / "index")
        path.write_bytes(whole)
    path.unlink()
    annotate(tmp_path / "index")
    assert found(tmp_path / "index") == ["old"]


def test_a_newer_store_is_refused(tmp_path, sample_index):
    shutil.copytree(sample_index, tmp_path / "index")
    manifest = Path(tmp_path, "index/signals/store.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": 99}), encoding="utf-8")
    with pytest.raises(RerankError, match=r"format 99.*upgrade"):
        Index(tmp_path / "index")
