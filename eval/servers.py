"""Starts one of the project's servers as a user would, on a free loopback port."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def started(*arguments: object) -> Iterator[tuple[str, subprocess.Popen]]:
    """Run `rerank ARGUMENTS --port 0`, and give its address once it is ready."""
    command = [sys.executable, "-m", "rerank", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (address := re.search(r"http://\S+", said)):
                if not (line := process.stderr.readline()):
                    raise RuntimeError(f"the server did not start: {said}")
                said += line
            yield address[0], process
        finally:
            process.terminate()
