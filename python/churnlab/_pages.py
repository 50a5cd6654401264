"""The jobs that judge a table."""

from typing import Any

from . import _core
from ._factories import name_classifiers
from ._job import run
from ._model import ChurnModel, restore_calls, restore_scores
from ._options import takes_options
from ._results import Report, Result
from ._tables import Source, Table, exclusion_list


class Analysis(Report):
    """Also has the `model`, and tables: `scores`, `synthetic` and, with `score` or logs, `calls`.

    `synthetic` is None if the copy failed its audit for privacy.
    """

    def __init__(
        self, output: _core.Output, scores: Table, synthetic: Table | None, calls: Table | None
    ) -> None:
        super().__init__(output)
        self.model = ChurnModel(output.model)
        self.scores = scores
        self.synthetic = synthetic
        self.calls = calls


@takes_options("inspect")
def inspect(table: Table, **options: Any) -> Result:
    """How the table is read, and which columns and rows to distrust."""
    return Result(run("inspect", Source(table).training_options(options)))


@takes_options("analyze")
def analyze(
    table: Table,
    *,
    score: Table | None = None,
    exclude: Any = None,
    **options: Any,
) -> Analysis:
    """The whole job. `score` is a table of today's customers, from which to make a call list."""
    source = Source(table)
    current = None if score is None else Source(score, "current")
    others = {"score": current, "exclude": exclusion_list(exclude)}
    output = run("analyze", source.training_options(options) | others)
    rows = output.take_tables()
    return Analysis(
        output,
        restore_scores(output, rows["scores"], source, table),
        source.layout_for_copies().restore(rows["synthetic"]) if "synthetic" in rows else None,
        restore_calls(rows["calls"], current or source) if "calls" in rows else None,
    )


@takes_options("study")
def study(table: Table, *, classifiers: Any = None, **options: Any) -> Report:
    """Whether synthetic rows give a better model.

    `classifiers` lists names, "catboost" among them, and scikit-learn classifiers. It may also be a
    mapping, to name those. They get one-hot, scaled and filled columns, unless they read strings,
    or are a pipeline that starts with a ColumnTransformer.
    """
    names, factories = name_classifiers(classifiers)
    given = Source(table).training_options(options) | {"classifiers": names}
    return Report(run("study", given, factories=factories))


@takes_options("synth audit")
def audit(train: Table, holdout: Table, synthetic: Table, **options: Any) -> Report:
    """The fidelity and privacy of any tool's `synthetic` table, which was learnt from `train`."""
    others = {"holdout": Source(holdout, "holdout"), "synthetic": Source(synthetic, "synthetic")}
    given = Source(train, "training").training_options(options, "train") | others
    return Report(run("synth audit", given))
