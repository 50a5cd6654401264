"""Each job beside a peer or an earlier build, and its speed target."""

import os
import random
import re
import statistics
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from engine import AVX2, NO_BF16, measure_steps
from harness import MILLION, ROOT, THREADS, Bench, Run, best_of_three, churnlab, peer, print_table
from jobs import NETWORKS, score


class Line(NamedTuple):
    job: str
    ours: str
    against: str
    ratio: float
    target: float


@cache
def build_of(commit: str) -> Callable[..., Run]:
    folder = ROOT / f"build/at-{commit}"
    if not (folder / "build/churnlab").exists():
        folder.mkdir(exist_ok=True)
        files = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        subprocess.run([folder / "run", "--version"], check=True)
    return partial(churnlab, program=folder / "build/churnlab")


def cost(run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.peak_megabytes:,.0f} MB"


def against_before(job: str, ours: Run, theirs: Run, target: float) -> Line:
    return Line(job, cost(ours), f"before: {cost(theirs)}", theirs.seconds / ours.seconds, target)


def reading(bench: Bench) -> Iterator[Line]:
    table = bench.table(MILLION)
    ours = min(churnlab("inspect", table).output["seconds"]["read"] for _ in range(3))
    for name, seconds in peer("csv_readers.py", table, THREADS).items():
        target = 5 if name.startswith("pandas") else 1
        against = f"{name}: {seconds:.2f} s"
        yield Line("Reading a million rows", f"{ours:.2f} s", against, seconds / ours, target)


def scoring(bench: Bench) -> Iterator[Line]:
    table, out = bench.table(MILLION), bench.folder / "scores.csv"
    ours = best_of_three(partial(score, bench, "stack", MILLION, 0))
    score(bench, "xgboost", MILLION, 0)
    theirs = peer("pandas_xgboost.py", bench.churn_model("xgboost"), table, out, 0)
    against = f"{theirs['version']}: {theirs['seconds']:.2f} s"
    yield Line("score, no reasons", cost(ours), against, theirs["seconds"] / ours.seconds, 6)
    # Both builds score with the earlier one's model.
    before, model = build_of(bench.before), bench.folder / "before.churn"
    before("train", bench.training_rows, "-o", model)
    now, then = (
        best_of_three(partial(run, "score", model, table, "-o", out)) for run in (churnlab, before)
    )
    yield against_before("score, three reasons", now, then, 2)


def sampling(bench: Bench) -> Iterator[Line]:
    before, model = build_of(bench.before), bench.folder / "before.churn"
    before("synth", "fit", bench.training_rows, "--target", "Churn", "-o", model)
    rest = ["--rows", 100_000, "-o", bench.folder / "drawn.csv"]
    for name, environment in (("fp32", NO_BF16), ("AVX2", AVX2)):
        now, then = (
            best_of_three(partial(run, "synth", "sample", own, *rest, environment=environment))
            for run, own in ((churnlab, bench.generator), (before, model))
        )
        yield against_before(f"synth sample, 100,000 rows, {name}", now, then, 3)


def training(bench: Bench) -> Iterator[Line]:
    for name, capped in (("fp32", False), ("AVX2", True)):
        steps = measure_steps(capped)
        ours, bare = steps.ours["diffusion/training/fp32"]["GFLOPS"], steps.bare_gflops
        rates = f"{ours:.0f} GFLOP/s", f"bare products: {bare:.0f} GFLOP/s"
        yield Line(f"diffusion training, {name}", *rates, ours / bare, 0.8)
    fit = partial(bench.fit, bench.folder / "gan.churn", "--generator", "ctabgan", environment=AVX2)
    short, long = (fit("--steps", count).output for count in (2, 22))
    seconds = (long["seconds"]["train"] - short["seconds"]["train"]) / 20
    torch = peer("torch_ctabgan.py", long["parameters"], environment=AVX2)
    against = f"{torch['version']}: {torch['seconds']:.2f} s"
    yield Line("A ctabgan step, AVX2", f"{seconds:.2f} s", against, torch["seconds"] / seconds, 3)


def wide_table(bench: Bench) -> Path:
    """500 rows of 2,000 numbers, of which five tell who leaves."""
    dice, path = random.Random(0), bench.folder / "wide.csv"
    lines = [",".join([*(f"x{i}" for i in range(2000)), "churn"])]
    for _ in range(500):
        cells = [dice.gauss() for _ in range(2000)]
        left = sum(cells[:5]) + 2 * dice.gauss() > 1
        lines.append(",".join([*(f"{cell:.3f}" for cell in cells), str(int(left))]))
    path.write_text("\n".join(lines))
    return path


def whole_jobs(bench: Bench) -> Iterator[Line]:
    out = bench.folder / "out"
    for job, words, target in (
        ("analyze telco.csv", ["analyze", bench.data / "telco.csv", "-o", out], 2.5),
        ("train, 500 rows of 2,000 numbers", ["train", wide_table(bench), "-o", f"{out}.m"], 10),
        ("analyze, a million rows", ["analyze", bench.table(MILLION), "-o", out], 4),
    ):
        now, then = (run(*words) for run in (churnlab, build_of(bench.before)))
        aucs = [run.output["metrics"]["auc"]["value"] for run in (now, then)]
        yield against_before(f"{job}; AUC {aucs[0]:.4f}, before {aucs[1]:.4f}", now, then, target)


def networks(bench: Bench) -> Iterator[Line]:
    if bench.fast_bns is None:
        print("Fast-BNS is left out: name its program with --fast-bns.")
        return
    ratios, table = [], bench.folder / "network.csv"
    # It reads only from the folder dataset/ of its own checkout.
    place = os.path.relpath(table, bench.fast_bns.parents[1] / "dataset")
    for name in NETWORKS:
        churnlab(
            "network", "sample", bench.data / f"networks/{name}.bif", "--rows", 20_000, "-o", table
        )
        learn = [
            "network",
            "learn",
            table,
            "--structure",
            "pc",
            "--alpha",
            0.01,
            "-o",
            f"{table}.m",
        ]
        ours = min(churnlab(*learn, threads=1).output["seconds"]["structure"] for _ in range(3))
        command = [str(bench.fast_bns), "-j", "0", "-t", "1", "-a", "0.01", "-f2", place]
        texts = [subprocess.check_output(command, text=True) for _ in range(3)]
        theirs = min(float(re.findall(r"pc-stable: ([\d.e-]+)", text)[-1]) for text in texts)
        ratios.append(theirs / ours)
    each = ", ".join(f"{ratio:.1f}" for ratio in ratios)
    yield Line(
        "pc",
        "the geometric mean of the ratios",
        f"Fast-BNS: {each}",
        statistics.geometric_mean(ratios),
        10,
    )


def serial_shares(bench: Bench) -> None:
    out = bench.folder / "out"
    scoring = ["score", bench.churn_model("stack"), bench.table(MILLION), "-o", f"{out}.csv"]
    rows = []
    for job, words in (
        ("score, no reasons", [*scoring, "--reasons", 0]),
        ("score, three reasons", scoring),
        (
            "synth sample",
            ["synth", "sample", bench.generator, "--rows", 100_000, "-o", f"{out}.csv"],
        ),
        ("analyze telco.csv", ["analyze", bench.data / "telco.csv", "-o", out]),
    ):
        tries = 1 if words[0] == "analyze" else 3
        one, many = (
            min(churnlab(*words, threads=n).seconds for _ in range(tries)) for n in (1, THREADS)
        )
        # Karp and Flatt (1990).
        share = (many / one - 1 / THREADS) / (1 - 1 / THREADS)
        rows.append([job, f"{one:.2f}", f"{many:.2f}", f"{share:.0%}"])
    print_table(["", "One thread, s", f"{THREADS} threads, s", "Serial share"], rows)


def compare_with_targets(bench: Bench) -> None:
    """Each job beside a peer or the build of --before. Short ones are the best of three."""
    serial_shares(bench)
    for part in (reading, scoring, sampling, training, networks, whole_jobs):
        for job, ours, against, ratio, target in part(bench):
            verdict = (
                f"ratio {ratio:.2f}, target {target}, {'met' if ratio >= target else 'missed'}"
            )
            print(f"{job}: {verdict}\n    {ours}; {against}", flush=True)
