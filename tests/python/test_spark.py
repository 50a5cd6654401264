import os
import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, assert_same_risks, make_customers, roughened
from pyspark.errors import PythonException
from pyspark.sql import SparkSession, functions

import churnlab
import churnlab.spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executors, each a process of its own, on loopback."""
    folder = tmp_path_factory.mktemp("spark")
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_SCALA_VERSION="2.13",
        PYSPARK_PYTHON=sys.executable,
    )
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.warehouse.dir", folder)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.session.timeZone", "America/New_York")
        .config("spark.sql.execution.arrow.maxRecordsPerBatch", 700)
        .config("spark.scheduler.minRegisteredResourcesRatio", 1)
        .getOrCreate()
    )
    yield session
    session.stop()


def saved(spark, frame):
    frame.to_parquet("t.parquet", index=False, coerce_timestamps="us")
    return spark.read.parquet(os.path.abspath("t.parquet"))


def in_order(frame):
    return frame.toArrow().to_pandas().sort_values("customer_id", ignore_index=True)


def test_there_are_two_executor_processes(spark):
    # A Python worker leads back to its executor through the daemon that forked it.
    daemons = spark.sparkContext.range(8, numSlices=8).map(lambda _: os.getppid()).collect()
    assert len(set(daemons)) == 2


def test_the_command_python_and_spark_give_the_same_scores(spark, cli, model):
    customers = make_customers(3000, seed=2)
    frame = saved(spark, customers).withColumn("a.b c", functions.array("plan"))
    model.save("m.churn")
    cli("score m.churn t.parquet -o s.csv")
    expected = pd.read_csv("s.csv", float_precision="round_trip")
    pd.testing.assert_frame_equal(model.score(customers).scores, expected, check_exact=True)
    for partitions in (1, 5):
        scored = churnlab.spark.score(model, frame.repartition(partitions))
        assert scored.columns == [*frame.columns, *expected.columns[1:]]
        pd.testing.assert_frame_equal(
            in_order(scored)[expected.columns], expected, check_exact=True
        )
    assert churnlab.spark.score(model, frame.limit(0), reasons=0).count() == 0


def test_mistakes_are_refused_on_the_driver(spark, cli, model, customers):
    frame = saved(spark, customers)
    with pytest.raises(ValueError, match="plan"):
        churnlab.spark.score(model, frame.drop("plan"))
    with pytest.raises(ValueError, match="already has"):
        churnlab.spark.score(model, frame.withColumnRenamed("churn", "Contact"))
    with pytest.raises(ValueError, match="target"):
        churnlab.spark.train(frame)


def test_no_batch_guesses_a_notation_of_its_own(spark, cli, customers):
    customers["joined"] += pd.to_timedelta(np.where(customers.churn == "Yes", 300, 0), "D")
    model = churnlab.train(
        customers.assign(joined=customers.joined.dt.strftime("%m/%d/%Y")), classifier="logistic"
    )
    today = customers.assign(joined=customers.joined.dt.strftime("%d/%m/%Y")).sort_values("joined")
    frame = saved(spark, today)
    with pytest.raises(ValueError, match="date_order="):
        churnlab.spark.score(model, frame)
    with pytest.raises(PythonException, match="date_order="):
        churnlab.spark.score(model, frame, check_rows=0).collect()
    scored = in_order(churnlab.spark.score(model, frame, date_order="dmy"))
    assert list(scored.churn_probability) == list(model.score(customers).scores.churn_probability)
    with pytest.raises(ValueError, match="decimal"):
        churnlab.spark.score(model, frame.withColumn("fee", functions.lit("1,5")), date_order="dmy")


def test_the_driver_warns_of_a_new_level_and_refuses_a_renamed_one(spark, cli, model, customers):
    few = customers.assign(plan=customers.plan.mask(customers.index < 5, "Weekly"))
    with pytest.warns(churnlab.ChurnlabWarning, match="Weekly"):
        churnlab.spark.score(model, saved(spark, few))
    with pytest.raises(ValueError, match='all but lost "Monthly"'):
        churnlab.spark.score(model, spark.createDataFrame(customers.replace({"Monthly": "Weekly"})))


def test_a_partition_of_blanks_is_scored(spark, cli, model, customers):
    blanks = customers.assign(plan=customers.plan.mask(customers.index >= len(customers) - 40))
    frame = spark.createDataFrame(blanks).repartitionByRange(len(customers) // 20, "plan")
    assert churnlab.spark.score(model, frame).where("churn_probability > 0").count() == len(blanks)


def test_one_seed_gives_the_same_rows_at_any_partition_count(spark, cli, synthesizer):
    rows = 20_001
    synthesizer.save("g.churn")
    cli(f"synth sample g.churn --rows {rows} --seed 7 -o s.parquet")
    expected = pd.read_parquet("s.parquet")
    in_python = churnlab.Synthesizer.load("g.churn").sample(rows, seed=7)
    pd.testing.assert_frame_equal(in_python, expected, check_exact=True)
    for partitions in (1, 2, 5):
        drawn = churnlab.spark.sample(synthesizer, rows, seed=7, partitions=partitions)
        assert drawn.rdd.getNumPartitions() == partitions
        pd.testing.assert_frame_equal(drawn.toArrow().to_pandas(), expected, check_exact=True)


def test_training_on_a_stratified_sample_keeps_the_true_churn_rate(spark, cli):
    customers = make_customers(40_000)
    # Churn is rare, and its two spellings are one outcome.
    customers = customers[(customers.churn == "No") | (customers.index % 5 == 0)]
    rate = (customers.churn == "Yes").mean()
    customers.loc[(customers.churn == "Yes") & (customers.index % 2 == 0), "churn"] = "yes"
    frame = saved(spark, customers)
    options = {"target": "churn", "rows": 3000, "classifier": "logistic", "seed": 1}
    model = churnlab.spark.train(frame, **options)
    sample = model.summary["table"]
    assert sample["positives"] / sample["rows"] == pytest.approx(0.5, abs=0.04)
    result = model.score(customers, reasons=0)
    assert rate < 0.1
    assert result.scores.churn_probability.mean() == pytest.approx(rate, abs=0.005)
    assert result["passed"]
    assert churnlab.spark.train(frame, **options).summary["metrics"] == model.summary["metrics"]


def test_the_example_runs(spark, cli, customers, monkeypatch):
    saved(spark, customers)
    monkeypatch.setattr(
        sys, "argv", ["", os.path.abspath("t.parquet"), "churn", os.path.abspath("out")]
    )
    runpy.run_path(ROOT / "examples/spark_job.py", run_name="__main__")
    assert len(pd.read_parquet("out/scores")) == len(customers)
    assert len(pd.read_parquet("out/synthetic")) == 10_000


def run_exported(spark, model, today):
    saved(spark, today).createOrReplaceTempView("customers")
    return spark.sql(model.export("spark", "customers")).toArrow().to_pandas()


def test_exported_sql_gives_the_risks_of_score_on_public_tables(spark, exported_case, cli):
    assert_same_risks(run_exported(spark, *exported_case), *exported_case)


def test_exported_sql_gives_the_risks_of_a_network_with_dates(spark, customers, cli):
    model = churnlab.train(customers, classifier="tan")
    today = roughened(make_customers(400, seed=1), model)
    today["joined"] = today.joined.dt.date
    assert_same_risks(run_exported(spark, model, today), model, today)
