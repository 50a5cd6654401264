"""`features` beside DuckDB and Featuretools, and on growing logs."""

import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from harness import MILLION, ROOT, Bench, Run, best_of_three, measure, print_table

# Featuretools needs an older pandas than the other peers have.
PYTHON = ROOT / "build/log-peers/bin/python"
SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}


def make_log(bench: Bench, events: int) -> Path:
    path = bench.folder / f"orders-{events}.csv"
    if not path.exists():
        subprocess.run([PYTHON, ROOT / "bench/peers/make_log.py", path, str(events)], check=True)
    return path


def features(bench: Bench, events: int, threads: int = 1) -> Run:
    words = [make_log(bench, events), "--horizon", "30d", "-o", bench.folder / "features.csv"]
    flags = ["--threads", threads, "--json", "--quiet"]
    return measure([ROOT / "build/churnlab", "features", *words, *flags])


def run_peer(bench: Bench, script: str, ours: Run, threads: int) -> dict[str, Any]:
    files = [make_log(bench, MILLION), bench.folder / "features.csv", bench.folder / "theirs.csv"]
    command = [PYTHON, ROOT / "bench/peers" / script, *files, threads, *ours.output["as_of"]]
    return dict(measure(command, SETTINGS).output)


def compare_features(bench: Bench) -> None:
    """A million events and twelve dates, file to file. Each peer makes those of churnlab's columns
    that it can, and must get the same values. Featuretools runs once, the others thrice."""
    lines = []
    for script, threads in (("duckdb_features", 1), ("duckdb_features", 2), ("ft_features", 1)):
        ours = best_of_three(partial(features, bench, MILLION, threads))
        theirs = run_peer(bench, f"{script}.py", ours, threads)
        shared = f"{theirs['columns']} of {len(ours.output['columns'])}"
        times = [f"{ours.seconds:.2f}", f"{theirs['seconds']:.2f}"]
        ratio = f"{theirs['seconds'] / ours.seconds:.1f}"
        lines.append([theirs["version"], str(threads), shared, *times, ratio])
    print(f"{ours.output['rows']:,} rows on {len(ours.output['as_of'])} dates")
    print_table(["Peer", "Threads", "Features", "churnlab, s", "Peer, s", "Times as fast"], lines)


def scale_features(bench: Bench) -> None:
    """`features` on one thread, with twenty events for each customer."""
    lines = []
    for millions in (1, 10, 50):
        once = partial(features, bench, millions * MILLION)
        run = once() if millions > 10 else best_of_three(once)
        lines.append(
            [f"{millions * MILLION:,}", f"{run.seconds:.2f}", f"{run.peak_megabytes:,.0f}"]
        )
        make_log(bench, millions * MILLION).unlink()
    print_table(["Events", "Seconds", "Peak MB"], lines)
