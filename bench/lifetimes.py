"""`lifetime` beside lifelines, and on a million customers."""

import subprocess
import sys
from pathlib import Path

from harness import MILLION, ROOT, Bench, Run, churnlab, peer, print_table


def make_stays(bench: Bench, rows: int, decimals: int) -> Path:
    path = bench.folder / f"stays-{rows}-{decimals}.csv"
    script = ROOT / "bench/peers/make_stays.py"
    subprocess.run([sys.executable, script, path, str(rows), str(decimals)], check=True)
    return path


def lifetime(bench: Bench, table: Path) -> Run:
    return churnlab("lifetime", table, "--value", 50, "--out", bench.folder / "lifetime")


def compare_cox(bench: Bench) -> None:
    """The Cox fit alone, on 100,000 rows of 20 columns; lifelines has the best of three. Then the
    whole command on a million rows."""
    lines = []
    for decimals, times in ((0, "Whole months"), (3, "Nearly all different")):
        table = make_stays(bench, 100_000, decimals)
        ours, theirs = lifetime(bench, table).output, peer("lifelines_cox.py", table)
        gap = max(abs(t["coefficient"] - theirs["coefficients"][t["column"]]) for t in ours["cox"])
        seconds = [ours["seconds"]["cox"], theirs["seconds"], ours["seconds"]["total"]]
        ratio = f"{seconds[1] / seconds[0]:.1f}"
        lines.append([times, *(f"{value:.2f}" for value in seconds), ratio, f"{gap:.0e}"])
    header = ["Tenures", "Cox, s", f"{theirs['version']}, s", "Whole command, s", "Times as fast"]
    print_table([*header, "Largest gap in a coefficient"], lines)
    run = lifetime(bench, make_stays(bench, MILLION, 0))
    print(f"A million customers: {run.seconds:.0f} s, {run.peak_megabytes:,.0f} MB at the peak")
