import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import churnlab

ROOT = Path(__file__).resolve().parents[2]


def make_customers(rows, seed=0):
    dice = np.random.default_rng(seed)
    plan = dice.choice(["Monthly", "One year", "Two years"], rows)
    months = dice.integers(0, 72, rows)
    fee = dice.uniform(20, 120, rows).round(2)
    logit = -1.5 + 1.8 * (plan == "Monthly") - 0.04 * months + 0.01 * fee
    return pd.DataFrame(
        {
            "customer_id": [f"C{seed}-{row:05}" for row in range(rows)],
            "plan": plan,
            "region": pd.Series(dice.choice(["north", "south", "東"], rows)).mask(
                dice.random(rows) < 0.05
            ),
            "months": months,
            "fee": np.where(dice.random(rows) < 0.05, np.nan, fee),
            "joined": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(dice.integers(0, 900, rows), "D"),
            "churn": np.where(dice.random(rows) < 1 / (1 + np.exp(-logit)), "Yes", "No"),
        }
    )


@pytest.fixture
def customers():
    return make_customers(1500)


@pytest.fixture(scope="session")
def model():
    return churnlab.train(make_customers(1500))


@pytest.fixture(scope="session")
def synthesizer():
    return churnlab.Synthesizer(steps=60, layers=[32]).fit(make_customers(1500))


@pytest.fixture
def telco():
    path = ROOT.parent / "shared/data/telco.csv"
    if not path.exists():
        pytest.skip(f"The public tables are not in {path.parent}")
    return pd.read_csv(path)


def roughened(table, model):
    """Some of the features' cells become blank, and some a level that the model never saw."""
    dice = np.random.default_rng(0)
    table = table.copy()
    for column in model.summary["table"]["columns"]:
        if column["role"] == "feature":
            cells, lots = table[column["name"]], dice.integers(0, 40, len(table))
            if column["type"] == "category" and not pd.api.types.is_numeric_dtype(cells):
                cells = cells.mask(lots == 1, "never ' seen")
            table[column["name"]] = cells.mask(lots == 0)
    return table


def assert_same_risks(found, model, table):
    wanted = model.score(table, reasons=0).scores
    assert list(found.columns) == list(wanted.columns[:2])
    found, wanted = (rows.sort_values(rows.columns[0]) for rows in (found, wanted))
    np.testing.assert_allclose(found.churn_probability, wanted.churn_probability, 0, 1e-6)


@pytest.fixture(params=["data/telco.csv", "data/bank.csv", "cases/score-markup.csv"])
def exported_case(request):
    """A default model of a public table, and that table roughened."""
    path = ROOT.parent / "shared" / request.param
    if not path.exists():
        pytest.skip(f"The public tables are not in {path.parent}")
    table = pd.read_csv(path)
    model = churnlab.train(table)
    return model, roughened(table, model)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in the test's folder. Gives its JSON, or its complaint if it must refuse."""
    monkeypatch.chdir(tmp_path)

    def run(words, status=0, program=(sys.executable, "-m", "churnlab")):
        done = subprocess.run([*program, *words.split(), "--json"], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return run


@pytest.fixture
def system_build():
    path = ROOT / "build/churnlab"
    if not os.access(path, os.X_OK):
        pytest.skip("There is no build on the system's packages; ./run test makes one")
    return [path]
