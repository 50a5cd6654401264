import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

import churnlab


@pytest.fixture
def subscribers():
    random = np.random.default_rng(0)
    plan = random.choice(["basic", "plus"], 500)
    stay = random.geometric(np.where(plan == "basic", 0.06, 0.02))
    seen = random.integers(1, 48, 500)
    columns = {
        "customer_id": np.arange(500) + 1000,
        "plan": plan,
        "monthly_fee": random.integers(10, 60, 500),
        "tenure_months": np.minimum(stay, seen),
        "churned": stay <= seen,
    }
    return pd.DataFrame(columns, index=np.arange(500)[::-1])


def test_a_frame_gives_a_report_a_model_and_its_own_rows(subscribers, tmp_path):
    result = churnlab.lifetime(subscribers, at=[6], horizon="2y")
    assert "Lifetime report" in result.html
    assert result["metrics"]["concordance"]["low"] > 0.5
    assert result.lifetimes.customer_id.equals(subscribers.customer_id)
    result.model.save(tmp_path / "m")
    for model in (
        churnlab.LifetimeModel.load(tmp_path / "m"),
        pickle.loads(pickle.dumps(result.model)),
    ):
        pd.testing.assert_frame_equal(model.score(subscribers).lifetimes, result.lifetimes)


def test_a_lifetime_model_is_a_value(subscribers):
    result = churnlab.lifetime(subscribers)
    model = churnlab.train(subscribers, classifier="logistic")
    scores = model.score(subscribers, value=result.model, save_rate=1).scores
    expected = scores.churn_probability * result.lifetimes.lifetime_value
    stayed = ~subscribers.churned
    np.testing.assert_allclose(scores.expected_gain[stayed], expected[stayed], atol=1e-3)


def test_a_log_gives_purchases():
    orders = pd.read_csv(ROOT / "tests/released/orders.csv")
    result = churnlab.lifetime(orders, horizon="90d")
    assert len(result.lifetimes) == result["customers"]
    longer = result.model.score(orders, horizon="1y").lifetimes
    assert (longer.expected_purchases >= result.lifetimes.expected_purchases).all()
