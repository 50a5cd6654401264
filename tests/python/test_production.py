"""Exported SQL on DuckDB, and the other ways to put a model to work."""

import sqlite3

import duckdb
import jinja2
import pytest
from conftest import assert_same_risks, make_customers, roughened

import churnlab


def on_duckdb(sql, customers):
    with duckdb.connect() as engine:
        engine.register("frame", customers)
        engine.execute("CREATE TABLE customers AS SELECT * FROM frame")
        return engine.sql(sql).df()


def test_duckdb_gives_the_risks_of_score_on_public_tables(exported_case):
    model, today = exported_case
    assert_same_risks(on_duckdb(model.export("duckdb", "customers"), today), model, today)


@pytest.mark.parametrize("classifier", ["stack", "xgboost", "tree", "logistic", "blanket", "tan"])
def test_duckdb_gives_the_risks_of_score_with_dates(customers, classifier):
    model = churnlab.train(customers, classifier=classifier)
    today = roughened(make_customers(400, seed=1), model)
    assert_same_risks(on_duckdb(model.export("duckdb", "customers"), today), model, today)


def test_a_dbt_model_runs_no_text_of_the_users_as_a_template(customers):
    today = customers.rename(columns={"months": "months {{ 7*7 }}"})
    today["plan"] = today.plan.replace("Monthly", "{% if monthly %}")
    model = churnlab.train(today, classifier="logistic")
    template = jinja2.Template(model.export("duckdb", "{{ ref('crm') }}"))
    sql = template.render(ref={"crm": "customers"}.get)
    assert_same_risks(on_duckdb(sql, today), model, today)


def test_scores_go_into_a_database(model, customers, tmp_path):
    model.score_into(customers, tmp_path / "crm.sqlite", "scores")
    stored = sqlite3.connect(tmp_path / "crm.sqlite").execute("SELECT * FROM scores").fetchall()
    assert [row[1] for row in stored] == model.score(customers).scores.churn_probability.tolist()


def test_pages_come_on_request(model, customers):
    assert model.score(customers).page is None
    assert "Whom should we contact?" in model.score(customers, page=True).page.html
    assert "At training" in model.evaluate(customers, page=True).html


def test_serve_refuses_an_open_address_without_a_token(model, tmp_path, monkeypatch):
    monkeypatch.delenv("CHURNLAB_TOKEN", raising=False)
    model.save(tmp_path / "m")
    with pytest.raises(ValueError, match="needs a token"):
        churnlab.serve(tmp_path / "m", host="0.0.0.0", port=0)
