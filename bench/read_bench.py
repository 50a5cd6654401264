"""Times churnlab's CSV reader beside pandas.read_csv, on a simulated table of telco.csv's shape.

Usage: python bench/read_bench.py [BINARY]. Needs pandas. churnlab's time is `seconds.read` of
`inspect`: splitting, inferring types and converting. Each figure is the best of three runs.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

YES_NO = ["Yes", "No"]
ADD_ON = ["Yes", "No", "No internet service"]
CATEGORIES = [
    ["Female", "Male"],
    ["0", "1"],
    *[YES_NO] * 4,
    ["Yes", "No", "No phone service"],
    ["DSL", "Fiber optic", "No"],
    *[ADD_ON] * 6,
    ["Month-to-month", "One year", "Two year"],
    ["Electronic check", "Mailed check", "Bank transfer (automatic)", "Credit card (automatic)"],
]


def write_table(path: Path, rows: int) -> None:
    dice = random.Random(0)
    names = [f"category_{i}" for i in range(len(CATEGORIES))]
    with path.open("w") as file:
        print("customerID", *names, "tenure", "monthly", "total", "Churn", sep=",", file=file)
        for row in range(rows):
            tenure, monthly = dice.randint(1, 72), dice.randint(365, 2375) / 20
            total = round(tenure * monthly * dice.uniform(0.9, 1.1), 2)
            levels = [dice.choice(choices) for choices in CATEGORIES]
            cells = [f"{row:07}-VHV", *levels, tenure, monthly, total, dice.choice(YES_NO)]
            file.write(",".join(map(str, cells)) + "\n")


def time_churnlab(binary: str, path: Path, threads: int) -> float:
    command = [binary, "inspect", str(path), "--json", "--quiet", "--threads", str(threads)]
    return float(json.loads(subprocess.check_output(command))["seconds"]["read"])


def time_pandas(path: Path) -> float:
    start = time.perf_counter()
    pd.read_csv(path)
    return time.perf_counter() - start


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(3))


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parents[1] / "build/churnlab")
    print(f"pandas {pd.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows in (100_000, 1_000_000):
            write_table(path, rows)
            peer = best(partial(time_pandas, path))
            for threads in (1, 2):
                ours = best(partial(time_churnlab, binary, path, threads))
                print(
                    f"{rows:>9,} rows, {threads} thread(s): churnlab {ours:.3f} s, "
                    f"pandas {peer:.3f} s, {peer / ours:.2f} times as fast"
                )


if __name__ == "__main__":
    main()
