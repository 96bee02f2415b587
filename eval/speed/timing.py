"""Runs the sides of a comparison in processes of their own. They take turns, so a slow minute slows them all."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryFile
from threading import Thread
from typing import NamedTuple

TURNS = 20
"""Few enough that the cold caches at the start of a turn count for little."""
_WAITING = "waiting"


class Taken(NamedTuple):
    seconds: float
    megabytes: float
    """The peak, without files mapped into memory."""


def commands(*lines: Sequence[object], cores: int = 1, repeats: int = 3) -> list[Taken]:
    """The median time of each `python LINE`, from a cold start."""
    rounds = [[_Process(line, cores).finish()[0] for line in lines] for _ in range(repeats)]
    return [median_low(times) for times in zip(*rounds, strict=True)]


def sides(*calls: Sequence[object]) -> list[Taken]:
    """The time for one item, once warm, that each call of a function of eval.speed.sides reports."""
    processes = [_Process(["-m", "eval.speed.sides", *call], cores=1).until_it_waits() for call in calls]
    for _ in range(TURNS):
        for process in processes:
            process.take_turn()
    return [Taken(float(output), taken.megabytes) for taken, output in map(_Process.finish, processes)]


def wait_for_turn() -> None:
    print(_WAITING, flush=True)
    sys.stdin.readline()


class _Process:
    def __init__(self, arguments: Sequence[object], cores: int) -> None:
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[-cores:]))
        self.line = ["taskset", "-c", allowed, sys.executable, *map(str, arguments)]
        self.errors = TemporaryFile()  # noqa: SIM115
        self.peaks, self.start = [0], time.perf_counter()
        self.process = subprocess.Popen(
            self.line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors, text=True
        )
        Thread(target=_watch_memory, args=(self.process, self.peaks), daemon=True).start()

    def until_it_waits(self) -> "_Process":
        if _WAITING not in map(str.strip, self.process.stdout):
            self.finish()
        return self

    def take_turn(self) -> None:
        print(file=self.process.stdin, flush=True)
        self.until_it_waits()

    def finish(self) -> tuple[Taken, str]:
        output, _ = self.process.communicate()
        seconds = time.perf_counter() - self.start
        with self.errors:
            if self.process.returncode:
                self.errors.seek(0)
                raise SystemExit(f"{' '.join(self.line)} failed:\n{self.errors.read().decode()}")
        return Taken(seconds, max(self.peaks) / 1024), output


def _watch_memory(process: subprocess.Popen, peaks: list[int]) -> None:
    while process.returncode is None:
        with suppress(OSError):
            peaks += map(
                int, re.findall(rb"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_bytes())
            )
        time.sleep(0.05)
