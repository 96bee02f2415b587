import gzip

import pytest

# The same content as Windows, editors and archives save it.
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def file(tmp_path):
    """Write text or bytes under a name, and return the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(params=SAVED_AS)
def saved(request, file):
    """Like `file`, once for each way of saving."""
    return lambda name, text: file(name, SAVED_AS[request.param](text))
