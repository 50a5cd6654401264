import html
import logging
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT, make_customers

import churnlab


def test_analyze_gives_what_the_command_does(cli, customers):
    today = make_customers(300, seed=1).drop(columns="churn")
    customers.to_csv("t.csv", index=False)
    today.to_csv("today.csv", index=False)
    document = cli(
        "analyze t.csv --score today.csv --value fee --cost 9 --steps 20 --bootstrap 0 --seed 3"
    )
    result = churnlab.analyze(
        customers, score=today, value="fee", cost=9, steps=20, bootstrap=0, seed=3
    )
    assert set(result) == set(document)
    assert result["metrics"] == document["metrics"]
    for name in ("scores", "calls"):
        pd.testing.assert_frame_equal(
            getattr(result, name), pd.read_csv(f"churnlab-out/{name}.csv")
        )
    assert list(result.synthetic.dtypes) == list(customers.dtypes)
    result.model.save("m.churn")
    assert Path("m.churn").read_bytes() == Path("churnlab-out/model.churn").read_bytes()


def test_a_page_shows_in_a_notebook_and_keeps_text_as_text(customers, tmp_path):
    markup = '"><script>alert(1)</script>'
    table = customers.rename(columns={"plan": markup})
    report = churnlab.audit(table[:500], table[500:1000], table[1000:])
    assert report["passed"]
    shown = report._repr_html_()
    assert shown.count("<") == 2
    assert html.unescape(re.search('srcdoc="([^"]*)"', shown)[1]) == report.html
    assert markup not in report.html and "alert(1)" in report.html
    report.save_html(tmp_path / "audit.html")
    assert (tmp_path / "audit.html").read_text() == report.html


def test_a_network_learns_answers_and_keeps(customers, tmp_path):
    network = churnlab.BayesianNetwork(target="churn", bootstrap=0, require=[("fee", "churn")]).fit(
        customers
    )
    assert {"plan", "months"} <= set(network.blanket)
    assert ("fee", "churn") in network.arcs
    risk = network.query("churn", {"plan": "Monthly", "months": 2})
    assert risk["Yes"] > 2 * network.query("churn", {"plan": "Two years", "months": 60})["Yes"]
    network.save(tmp_path / "n.churn")
    for copy in (
        pickle.loads(pickle.dumps(network)),
        churnlab.BayesianNetwork.load(tmp_path / "n.churn"),
    ):
        assert copy.query("churn", {"plan": "Monthly", "months": 2}) == risk
    network.export(tmp_path / "n.bif")
    assert len(churnlab.BayesianNetwork.load(tmp_path / "n.bif").arcs) == len(network.arcs)
    assert len(network.sample(7)) == 7
    assert "<svg" in network._repr_svg_()


def test_a_model_of_either_build_scores_the_same_in_the_other(cli, system_build, customers):
    customers.to_csv("t.csv", index=False)
    cli("train t.csv -o system.churn", program=system_build)
    churnlab.train(customers).save("conda.churn")
    for name in ("system", "conda"):
        cli(f"score {name}.churn t.csv -o s.csv", program=system_build)
        ours = churnlab.ChurnModel.load(f"{name}.churn").score(customers).scores
        pd.testing.assert_frame_equal(
            ours, pd.read_csv("s.csv", float_precision="round_trip"), check_exact=True
        )


def test_bad_input_is_a_value_error_that_names_the_cause(customers, model, tmp_path):
    (tmp_path / "junk").write_text("junk")
    for work, words in [
        (lambda: churnlab.train(customers, target="nope"), "nope"),
        (lambda: churnlab.train(customers, target="--help"), "--help"),
        (lambda: churnlab.train(customers, steps=0), "steps"),
        (lambda: churnlab.train(customers[:0]), "no rows"),
        (lambda: churnlab.train(pd.DataFrame()), "0 columns"),
        (lambda: churnlab.train([1, 2]), "not list"),
        (lambda: churnlab.train(customers.rename(columns={"fee": "plan"})), "more than one"),
        (lambda: model.score(customers.drop(columns="plan")), "plan"),
        (lambda: churnlab.ChurnModel.load(tmp_path / "junk"), "not a churnlab model"),
        (lambda: churnlab.Synthesizer().sample(5), "fit"),
    ]:
        with pytest.raises(ValueError, match=words):
            work()
    with pytest.raises(TypeError, match="taget"):
        churnlab.train(customers, taget="churn")


def test_guesses_are_logged_and_doubts_are_warnings_at_the_caller(customers, caplog):
    with (
        caplog.at_level(logging.INFO),
        pytest.warns(churnlab.ChurnlabWarning, match="leak") as seen,
    ):
        churnlab.inspect(customers.assign(closed=customers.churn), target="churn")
    assert seen[0].filename == __file__
    assert "identifier" in caplog.text


def test_other_threads_run_during_a_job_and_ctrl_c_stops_it(customers):
    def interrupt():
        time.sleep(1)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        churnlab.Synthesizer(generator="tabddpm", steps=10**9).fit(customers)
    signal.signal(signal.SIGINT, previous)


def test_the_example_runs(tmp_path):
    make_customers(600).rename(columns={"fee": "monthly_charge"}).to_csv(
        tmp_path / "t.csv", index=False
    )
    subprocess.run(
        [sys.executable, ROOT / "examples/notebook.py", "t.csv"], cwd=tmp_path, check=True
    )
    assert (tmp_path / "report.html").exists()
