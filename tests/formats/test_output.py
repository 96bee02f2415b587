import os
import subprocess
import sys

import pytest

from rerank.errors import RerankError
from rerank.formats import atomic_file, refuse_overwriting


def python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", "from rerank.formats import atomic_file\n" + code], **options
    )


def test_a_file_appears_only_when_complete(tmp_path):
    path = tmp_path / "new/folder/out"
    with atomic_file(path) as out:
        out.write("café\n")
        assert not path.exists()
    assert path.read_bytes() == "café\n".encode()


def test_ctrl_c_leaves_the_earlier_file_and_nothing_else(file):
    path = file("out", "earlier")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as out:
        out.write("half")
        raise KeyboardInterrupt
    assert [entry.read_bytes() for entry in path.parent.iterdir()] == [b"earlier"]


def test_a_full_disk_is_named_and_leaves_the_earlier_file(file):
    path = file("out", "earlier")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))\n"
    result = python(
        f"{limit}with atomic_file({str(path)!r}) as out: out.write('x' * 999)", capture_output=True
    )
    assert b"RerankError: " + bytes(path) + b": cannot be written" in result.stderr
    assert [entry.read_bytes() for entry in path.parent.iterdir()] == [b"earlier"]


def test_links_and_permissions_are_kept(file, tmp_path):
    path, link = file("out", "earlier"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    with atomic_file(link, "wb") as out:
        out.write(b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_dev_stdout_appends_where_the_shell_does(file):
    path = file("log", "earlier ")
    with path.open("ab") as log:
        python("with atomic_file('/dev/stdout') as out: out.write('new')", stdout=log, check=True)
    assert path.read_bytes() == b"earlier new"


def test_a_named_pipe_is_written_through(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with atomic_file(tmp_path / "pipe") as out:
        out.write("new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


@pytest.mark.parametrize("name", [".", "file/below"])
def test_impossible_places(file, tmp_path, name):
    file("file", "")
    with pytest.raises(RerankError, match="cannot be written"), atomic_file(tmp_path / name):
        pass


def test_an_output_never_lands_on_an_input(file, tmp_path):
    run, texts = file("data/run", "x"), file("texts/a.txt", "x").parent
    (tmp_path / "soft").symlink_to(run)
    (tmp_path / "hard").hardlink_to(run)
    (tmp_path / "door").symlink_to(texts)
    for name in [
        "data/run",
        "texts/../data/run",
        "soft",
        "hard",
        "texts",
        "texts/new/out",
        "door/out",
        "data",
    ]:
        with pytest.raises(RerankError, match="write it somewhere else"):
            refuse_overwriting(tmp_path / name, None, "beir/scifact", run, texts)
    for output in [None, tmp_path / "data/run2", tmp_path / "texts2"]:
        refuse_overwriting(output, run, texts)
