"""Runs and measures programs, and makes the files that the benchmarks share.

It imports nothing large, since a child's peak memory starts from its parent's.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
THREADS = 2
MILLION = 1_000_000

Environment = dict[str, str]


@dataclass
class Run:
    seconds: float
    peak_megabytes: float
    output: Any


def measure(command: Sequence[object], environment: Environment | None = None) -> Run:
    """Runs a program that prints one JSON document."""
    start = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        env=os.environ | (environment or {}),
    ) as child:
        assert child.stdout is not None
        text = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, json.loads(text))


def churnlab(
    *words: object,
    environment: Environment | None = None,
    program: Path = ROOT / "build/churnlab",
    threads: int = THREADS,
) -> Run:
    return measure([program, *words, "--threads", threads, "--json", "--quiet"], environment)


def peer(script: str, *words: object, environment: Environment | None = None) -> dict[str, Any]:
    """A peer times itself, so that starting Python does not count against it."""
    # Without these, glibc returns each large array to the system, and PyTorch takes twice as long.
    tuned = {
        "MALLOC_MMAP_THRESHOLD_": str(1 << 30),
        "MALLOC_TRIM_THRESHOLD_": str(1 << 32),
        "OMP_NUM_THREADS": str(THREADS),
    }
    command = [sys.executable, ROOT / "bench/peers" / script, *words]
    return dict(measure(command, tuned | (environment or {})).output)


def best_of_three(run: Callable[[], Run]) -> Run:
    return min((run() for _ in range(3)), key=lambda result: result.seconds)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)))
    print(flush=True)


@dataclass
class Bench:
    data: Path
    folder: Path
    # The commit to compare with, and the peer that conda-forge lacks.
    before: str
    fast_bns: Path | None

    @cached_property
    def training_rows(self) -> Path:
        """Four fifths of telco.csv, as the research code was timed on."""
        header, *rows = (self.data / "telco.csv").read_text().splitlines()
        path = self.folder / "training.csv"
        path.write_text("\n".join([header, *random.Random(0).sample(rows, len(rows) * 4 // 5)]))
        return path

    def fit(self, model: Path, *options: object, environment: Environment | None = None) -> Run:
        words = ["synth", "fit", self.training_rows, "--target", "Churn", "-o", model, *options]
        return churnlab(*words, environment=environment)

    @cached_property
    def generator(self) -> Path:
        path = self.folder / "generator.churn"
        self.fit(path)
        return path

    def table(self, rows: int) -> Path:
        """Synthetic customers like telco.csv's."""
        path = self.folder / f"{rows}.csv"
        if not path.exists():
            churnlab("synth", "sample", self.generator, "--rows", rows, "-o", path)
        return path

    def churn_model(self, classifier: str) -> Path:
        path = self.folder / f"{classifier}.churn"
        if not path.exists():
            churnlab("train", self.training_rows, "--classifier", classifier, "-o", path)
        return path
