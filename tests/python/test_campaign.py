import pandas as pd
import pytest
from conftest import ROOT

import churnlab


@pytest.fixture
def past():
    return pd.read_csv(ROOT / "tests/released/campaign.csv")


def test_a_plan_is_a_result():
    plan = churnlab.campaign_plan(0.4, 0.2)
    assert plan["contacts"] == plan["controls"] > 500


def test_the_offer_in_the_scores_is_the_model_s_and_not_the_table_s(past):
    model = churnlab.train(past, treatment="offer", classifier="logistic")
    scores = model.score(past).scores
    assert model.summary["uplift"]["differs"]
    assert ((scores.offer == "call") == (past.plan == "basic")).mean() > 0.95


def test_a_list_is_measured_and_its_save_rate_is_used(past):
    past = past[(past.offer != "call") & (past.plan != "basic")]
    calls = past[["account"]].assign(contact=past.offer == "gift", control=past.offer == "none")
    outcomes = past.drop(columns="offer")
    result = churnlab.campaign_measure(outcomes, list=calls)
    assert result["arms"][0]["verdict"] == "helped"
    assert "Campaign report" in result.html
    model = churnlab.train(outcomes, classifier="logistic")
    terms = model.score(outcomes, value="fee", save_rate=result)["campaign"]["terms"]
    assert terms["measured"]
    assert terms["save_rate"] == result["arms"][0]["save_rate"]["value"]
    assert model.evaluate(outcomes, list=calls)["rows"] == calls.control.sum()
