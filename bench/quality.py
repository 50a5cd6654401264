"""How good the models and the copies of the public tables are."""

import random
from pathlib import Path

from harness import Bench, churnlab, print_table

TARGETS = {
    "telco": "Churn",
    "bank": "Attrition_Flag",
    "adult": "salary",
    "shoppers": "Revenue",
    "default": "default_payment_next_month",
    "magic": "class",
}


def measure_models(bench: Bench) -> None:
    """Out-of-fold AUC with its 95% interval, and the log loss."""
    rows = []
    for classifier in ("stack", "blanket", "blanket --preset modeler", "tan", "naive-bayes"):
        row = [classifier]
        for table in ("telco.csv", "bank.csv", "ecommerce.xlsx"):
            words = ["--classifier", *classifier.split(), "-o", bench.folder / "model"]
            metrics = churnlab("train", bench.data / table, *words).output["metrics"]
            auc = "{value:.3f} ({low:.3f} to {high:.3f})".format(**metrics["auc"])
            row.append(f"{auc}; {metrics['log_loss']['value']:.3f}")
        rows.append(row)
    print_table(["", "telco", "bank", "ecommerce"], rows)


def split(bench: Bench, name: str) -> tuple[Path, Path, int]:
    header, *rows = (bench.data / f"{name}.csv").read_text().splitlines()
    random.Random(0).shuffle(rows)
    count = len(rows) * 4 // 5
    train, holdout = bench.folder / f"{name}-train.csv", bench.folder / f"{name}-holdout.csv"
    train.write_text("\n".join([header, *rows[:count]]))
    holdout.write_text("\n".join([header, *rows[count:]]))
    return train, holdout, count


def measure_copies(bench: Bench) -> None:
    """The default generator on 80% of each table, as `synth audit` judges it. The second line of
    each draws in the full 32 steps."""
    rows = []
    for name, target in TARGETS.items():
        train, holdout, count = split(bench, name)
        model, copy = bench.folder / "copier.churn", bench.folder / f"{name}-copy.csv"
        fit = churnlab("synth", "fit", train, "--target", target, "-o", model)
        for steps in ([], ["--sampling-steps", "32"]):
            churnlab("synth", "sample", model, "--rows", count, "-o", copy, *steps)
            tables = ["--train", train, "--holdout", holdout, "--synthetic", copy]
            audit = churnlab(
                "synth", "audit", *tables, "--target", target, "-o", bench.folder
            ).output
            figures = [
                audit["fidelity"]["shape"],
                audit["fidelity"]["detector_auc"],
                audit["privacy"]["closer_to_train"],
                audit["real_auc"] - audit["synthetic_auc"],
            ]
            lead = ["", ""] if steps else [name, f"{fit.seconds:.0f}"]
            rows.append([*lead, *(f"{figure:.3f}" for figure in figures), audit["outcome"]])
    print_table(["", "Fit, s", "Shape", "Detector", "Closer to train", "AUC lost", "Audit"], rows)
