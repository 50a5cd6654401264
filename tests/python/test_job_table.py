"""The command line and Python are both made from the job table."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

import churnlab
from churnlab import _options


def with_toy(*words):
    """Runs Python with a package whose only difference is toy_job.cc."""
    folder = Path(churnlab._core.__file__).parents[2] / "python-with-toy"
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    return subprocess.check_output([sys.executable, "-B", *words], env=environment, text=True)


def test_a_toy_job_is_in_the_help_and_in_completion():
    def command(*words):
        return with_toy("-m", "churnlab", *words)

    assert re.search("toy +Keep a few rows", command("--help"))
    assert re.search(r"--how-many N +Rows to keep \(default: 2\)", command("toy", "--help"))
    assert command("__complete", "to") == "toy\n"
    assert command("__complete", "toy", "--how") == "--how-many\n"
    assert command("__complete", "toy", "--end", "b") == "bottom\n"
    assert "## toy" in command("--markdown")
    Path("t.csv").write_text("a\n1\n2\n3\n")
    command("toy", "t.csv", "-o", "few.csv", "--end", "bottom")
    assert Path("few.csv").read_text() == "a\n2\n3\n"


def test_a_toy_job_is_in_python():
    assert not hasattr(churnlab, "toy")
    script = """
import inspect, churnlab, pandas
table = pandas.DataFrame({"a": [1, 2, 3]})
print(churnlab.toy(table, how_many=1, end="bottom").kept.a.tolist())
print(inspect.signature(churnlab.toy), churnlab.toy.__doc__)
try:
    churnlab.toy(table, how_many=0)
except ValueError as error:
    print(error)
"""
    text = with_toy("-c", script)
    assert text.startswith("[3]\n(table")
    assert "how_many: int | None = None" in text
    assert "how_many: Rows to keep. Default: 2." in text
    assert "how_many= takes a whole number" in text


@pytest.mark.parametrize(
    ("command", "function", "apart"),
    [
        ("inspect", churnlab.inspect, ""),
        ("train", churnlab.train, "output"),
        ("analyze", churnlab.analyze, "out check raw_text"),
        ("score", churnlab.ChurnModel.score, "output into check raw_text at discount_rate"),
        ("lifetime", churnlab.lifetime, "out raw_text"),
        ("evaluate", churnlab.ChurnModel.evaluate, "check"),
        ("campaign measure", churnlab.campaign_measure, "out"),
        ("study", churnlab.study, "out"),
        ("synth fit", churnlab.Synthesizer, "output"),
        ("synth sample", churnlab.Synthesizer.sample, "output raw_text"),
        ("synth audit", churnlab.audit, "out check"),
        ("network learn", churnlab.BayesianNetwork, "output"),
    ],
)
def test_the_keywords_are_the_command_line_s_options(command, function, apart):
    text = subprocess.check_output(
        [sys.executable, "-m", "churnlab", *command.split(), "--help"], text=True
    )
    flags = re.findall(r"^ {2,10}(?:-\w, *)?--([a-z-]+)", text, re.MULTILINE)
    names = {flag.replace("-", "_") for flag in flags} - {"help", "json", "quiet"}
    keywords = set(inspect.signature(function).parameters) - {"self", "table"}
    assert names == keywords | set(apart.split())


def test_messages_spell_options_as_keywords(customers):
    with pytest.raises(ValueError, match=r"^save_rate= is a share"):
        churnlab.analyze(customers, value="fee", save_rate=30)
    with pytest.warns(churnlab.ChurnlabWarning, match='classifier="blanket" uses them'):
        churnlab.train(customers, classifier="logistic", bins=3)
    fees = customers.fee.astype(str).mask(customers.index == 5, "pending")
    with pytest.warns(churnlab.ChurnlabWarning, match='type={"fee": "category"} keeps'):
        churnlab.inspect(customers.assign(fee=fees))
    with pytest.raises(ValueError, match='no column "--drop" for target='):
        churnlab.train(customers, target="--drop")


def test_every_option_that_a_message_names_is_in_the_table():
    known = {option.name for job in _options.OPTIONS.values() for option in job.values()}
    named = set()
    for source in (ROOT / "src").rglob("*.cc"):
        for text in re.findall(r'"(?:[^"\\\n]|\\.)*"', source.read_text()):
            named |= set(re.findall(r"\[\[([a-z-]+)", text))
        named |= set(re.findall(r'Spell\("([a-z-]+)"', source.read_text()))
    assert len(named) > 30
    assert named <= known


def test_a_job_without_a_wrapper_runs(customers):
    assert churnlab.network_test(customers, "plan", "churn", given="fee")["p_value"] < 0.01
