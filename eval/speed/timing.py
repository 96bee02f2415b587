"""Runs one side of a comparison in a process of its own, on a set number of cores."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Thread
from typing import NamedTuple


class Taken(NamedTuple):
    seconds: float
    megabytes: float
    """The peak, without files mapped into memory."""


def command(*arguments: object, cores: int = 1, repeats: int = 1) -> Taken:
    """The best time of `python ARGUMENTS`, from a cold start."""
    return min(_run(arguments, cores)[0] for _ in range(repeats))


def side(name: str, *arguments: object, cores: int = 1) -> Taken:
    """The time that a function of eval.speed.sides reports for one item, once warm."""
    taken, output = _run(("-m", "eval.speed.sides", name, *arguments), cores)
    return Taken(float(output.split()[-1]), taken.megabytes)


def _run(arguments: tuple[object, ...], cores: int) -> tuple[Taken, bytes]:
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[-cores:]))
    peaks = [0]
    with TemporaryFile() as output:
        start = time.perf_counter()
        line = ["taskset", "-c", allowed, sys.executable, *map(str, arguments)]
        process = subprocess.Popen(line, stdout=output, stderr=subprocess.PIPE)
        Thread(target=_watch_memory, args=(process, peaks)).start()
        _, errors = process.communicate()
        seconds = time.perf_counter() - start
        if process.returncode:
            raise SystemExit(f"{' '.join(line)} failed:\n{errors.decode()}")
        output.seek(0)
        return Taken(seconds, max(peaks) / 1024), output.read()


def _watch_memory(process: subprocess.Popen, peaks: list[int]) -> None:
    while process.returncode is None:
        with suppress(OSError):
            peaks += map(
                int, re.findall(rb"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_bytes())
            )
        time.sleep(0.05)
