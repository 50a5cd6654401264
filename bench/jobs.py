"""Whole commands beside pandas, XGBoost and bnlearn, and on growing tables."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import MILLION, ROOT, Bench, Run, best_of_three, churnlab, peer, print_table

NETWORKS = ("alarm", "insurance", "hepar2", "win95pts")


def score(bench: Bench, classifier: str, rows: int, reasons: int) -> Run:
    model, table = bench.churn_model(classifier), bench.table(rows)
    return churnlab("score", model, table, "--reasons", reasons, "-o", bench.folder / "scores.csv")


def compare_reasons(bench: Bench) -> None:
    """Three reasons for 100,000 rows, file to file, best of three. The peer runs the same trees,
    and must give the same risks and first reasons. churnlab's default model also has splines."""
    rows = MILLION // 10
    ours = best_of_three(partial(score, bench, "stack", rows, 3)).seconds
    score(bench, "xgboost", rows, 3)
    files = (bench.churn_model("xgboost"), bench.table(rows), bench.folder / "scores.csv")
    theirs = peer("pandas_xgboost.py", *files, 3)
    lines = [
        [name, f"{ours:.2f}", f"{theirs[key]:.2f}", f"{theirs[key] / ours:.1f}"]
        for name, key in (("The whole job", "seconds"), ("pred_contribs alone", "model_seconds"))
    ]
    print_table(["", "churnlab, s", f"{theirs['version']}, s", "Times as fast"], lines)


def compare_networks(bench: Bench) -> None:
    """Structure learning beside bnlearn, on 20,000 rows and one thread, best of three."""
    networks = [bench.data / "networks" / f"{name}.bif" for name in NETWORKS]
    rscript = Path(sys.executable).with_name("Rscript")
    subprocess.run([rscript, ROOT / "bench/peers/bnlearn.R", *networks], check=True)


def scale_up(bench: Bench) -> None:
    """Time and peak memory at 1, 10 and 100 times the rows, once each."""
    sizes = (MILLION // 100, MILLION // 10, MILLION)
    out = bench.folder / "out"
    commands: dict[str, Callable[[int], Run]] = {
        "score": lambda rows: score(bench, "stack", rows, 3),
        "synth sample": lambda rows: churnlab(
            "synth", "sample", bench.generator, "--rows", rows, "-o", f"{out}.csv"
        ),
        "synth fit": lambda rows: churnlab("synth", "fit", bench.table(rows), "-o", f"{out}.churn"),
    }

    def cell(run: Run) -> str:
        return f"{run.seconds:.2f} s, {run.peak_megabytes:,.0f} MB"

    print_table(
        ["Rows", *(f"{rows:,}" for rows in sizes)],
        [[name, *(cell(run(rows)) for rows in sizes)] for name, run in commands.items()],
    )
