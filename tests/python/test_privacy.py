import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import churnlab


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    plan = random.choice(["basic", "max"], 4000).astype(object)
    plan[:6] = "board"
    return pd.DataFrame(
        {
            "customer_id": range(4000),
            "plan": pd.Categorical(plan),
            "fee": random.integers(20, 60, 4000),
            "churned": (random.random(4000) < np.where(plan == "basic", 0.5, 0.1)).astype(int),
        }
    )


def test_a_private_copy_is_useful_and_its_dtypes_name_no_rare_level(frame, tmp_path):
    synthesizer = churnlab.Synthesizer(epsilon=3).fit(frame)
    assert synthesizer.summary["privacy"]["epsilon"] == 3
    assert synthesizer.summary["privacy"]["unit"] == "customer"
    copy = synthesizer.sample(4000)
    assert list(copy.columns) == list(frame.columns)
    assert "board" not in set(pd.Categorical(copy["plan"]).categories)
    assert copy["churned"][copy["plan"] == "basic"].mean() == pytest.approx(0.5, abs=0.1)
    synthesizer.save(tmp_path / "private.churn")
    assert churnlab.Synthesizer.load(tmp_path / "private.churn").sample(4000).equals(copy)


@pytest.mark.parametrize("convert", [pa.table, pl.from_pandas])
def test_rows_come_as_the_kind_of_table_given(frame, tmp_path, convert):
    schema = tmp_path / "schema.json"
    schema.write_text(json.dumps({"columns": {"fee": {"edges": [0, 10], "decimals": 0}}}))
    table = convert(frame)
    copy = churnlab.Synthesizer(epsilon=3, schema=schema).fit(table).sample(200)
    assert type(copy) is type(table)
    assert np.nanmax(np.asarray(copy["fee"])) <= 10
