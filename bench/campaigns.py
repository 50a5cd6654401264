"""`train --treatment` beside grf's causal forest."""

import statistics
import sys
from pathlib import Path

from harness import ROOT, THREADS, Bench, churnlab, measure, print_table


def compare_uplift(bench: Bench) -> None:
    """The women's e-mail against none, in hillstrom.csv. churnlab's figures are means of five
    seeds, for the whole command with its churn model. grf runs once, and only its fit is timed."""
    table = bench.folder / "womens.csv"
    lines = (bench.data / "hillstrom.csv").read_text().splitlines(keepends=True)
    table.write_text("".join(line for line in lines if ",Mens E-Mail," not in line))
    words = [table, "--target", "visit", "--treatment", "treatment", "-o", bench.folder / "uplift"]
    runs = [churnlab("train", *words, "--seed", seed) for seed in range(5)]
    seconds = statistics.mean(run.seconds for run in runs)
    tops = [100 * run.output["metrics"]["uplift_top_30"]["value"] for run in runs]
    rscript = Path(sys.executable).with_name("Rscript")
    grf = measure([rscript, ROOT / "bench/peers/grf.R", table, THREADS]).output
    ours = f"{statistics.mean(tops):.2f} ({min(tops):.2f} to {max(tops):.2f})"
    rows = [
        ["churnlab", ours, f"{seconds:.1f}", f"{grf['seconds'] / seconds:.1f}"],
        [grf["version"], f"{100 * grf['top_30']:.2f}", f"{grf['seconds']:.1f}", ""],
    ]
    print_table(["Program", "Top 30%, in points", "Seconds", "Times as fast"], rows)
