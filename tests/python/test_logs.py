import numpy as np
import pandas as pd
import pytest

import churnlab


@pytest.fixture
def orders():
    dice = np.random.default_rng(0)
    who = dice.integers(1, 400, 6000)
    days = dice.integers(0, 300, len(who))
    log = pd.DataFrame(
        {
            "customer_id": who,
            "time": pd.Timestamp("2023-01-01") + pd.to_timedelta(days, unit="D"),
            "amount": dice.uniform(5, 90, len(who)).round(2),
        }
    )
    return log[(who % 3 > 0) | (days < who % 300)]


def test_frames_files_and_the_command_give_the_same_features(cli, orders):
    tickets = orders.iloc[::3, :2].drop_duplicates()
    orders.to_parquet("orders.parquet")
    tickets.to_csv("tickets.csv", index=False)
    summary = cli("features orders.parquet --events tickets.csv --horizon 30d -o f.csv")
    made = churnlab.features(orders, events={"tickets": tickets}, horizon="30d")
    assert made["as_of"] == summary["as_of"]
    assert made.table["customer_id"].dtype == orders["customer_id"].dtype
    expected = pd.read_csv("f.csv").drop(columns="as_of").astype(float)
    pd.testing.assert_frame_equal(made.table.drop(columns="as_of").astype(float), expected)


def test_scores_have_a_row_for_each_customer(orders):
    found = churnlab.analyze(orders, horizon="30d", classifier="logistic", steps=1, layers=[8])
    assert sorted(found.scores["customer_id"]) == sorted(set(orders["customer_id"]))
    assert set(found.calls["customer_id"]) == set(found.scores.query("contact == 1").customer_id)
    assert found["baselines"]["recency"]["auc"]["value"] > 0.6
    again = found.model.score(orders, calls=True)
    pd.testing.assert_frame_equal(again.scores, found.scores)


def test_a_log_without_a_horizon_is_offered_one(orders):
    with pytest.raises(ValueError, match='horizon="30d"'):
        churnlab.train(orders)
