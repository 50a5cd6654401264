"""Trains, scores and evaluates a churn model."""

import os
import re
from typing import Any, Self

from . import _core
from ._job import run
from ._options import takes_options
from ._results import Report, Result
from ._tables import Path, Source, Table, exclusion_list, is_frame


def _copied(rows: _core.Rows) -> list[str]:
    """The identifier and the carried columns."""
    ours = ("churn_probability", "contact", "control", "expected_gain", "rank", "row")
    advice = ("uplift", "offer") if "uplift" in rows.names else ()
    return [
        name
        for name in rows.names
        if name not in (*ours, *advice) and not re.fullmatch(r"reason_\d+", name)
    ]


def restore_calls(rows: _core.Rows, source: Source) -> Table:
    return source.layout_with_spellings().restore(rows, _copied(rows))


def restore_scores(output: _core.Output, rows: _core.Rows, source: Source, table: Table) -> Table:
    if "log" in Result(output):
        return restore_calls(rows, source)
    scores = source.layout.restore(rows, _copied(rows), aligned=source.whole)
    # Training leaves out a totals row at the end.
    return scores.set_axis(table.index[: len(scores)]) if is_frame(table, "pandas") else scores


class Scoring(Result):
    """`scores` has a row for each customer. `calls` and `page` are None unless asked for."""

    def __init__(self, output: _core.Output, scores: Table, calls: Table | None) -> None:
        super().__init__(output)
        self.scores = scores
        self.calls = calls
        self.page = Report(output) if output.document else None


class Features(Result):
    """`table` has a row for each customer and date."""

    def __init__(self, output: _core.Output, table: Table) -> None:
        super().__init__(output)
        self.table = table


class ChurnModel:
    """From `train`, `analyze` or `load`. `summary` is what `train` found."""

    def __init__(self, model: _core.ChurnModel, summary: Result | None = None) -> None:
        self._model = model
        self.summary = summary

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(_core.ChurnModel.load(os.fsencode(path)))

    def save(self, path: Path) -> None:
        self._model.save(os.fsencode(path))

    @property
    def positive(self) -> str:
        """The target's value for a customer who left."""
        return self._model.positive

    @takes_options("score", without=("at", "discount_rate"))
    def score(
        self,
        table: Table,
        *,
        calls: bool = False,
        page: bool = False,
        exclude: Any = None,
        **options: Any,
    ) -> Scoring:
        """Each customer's risk and reasons, and whether the table has drifted."""
        source = Source(table)
        tables = {"table": source, "exclude": exclusion_list(exclude)}
        wanted = {"calls": calls or None, "page": page or None}
        output = run("score", options | tables | wanted, model=self._model)
        rows = output.take_tables()
        scores = restore_scores(output, rows["scores"], source, table)
        return Scoring(output, scores, restore_calls(rows["calls"], source) if calls else None)

    @takes_options("score", without=("at", "discount_rate"))
    def score_into(
        self, table: Table, database: Path, into: str, *, exclude: Any = None, **options: Any
    ) -> Result:
        """Writes the scores as the table `into` of a SQLite file or a postgresql:// database."""
        tables = {"table": Source(table), "exclude": exclusion_list(exclude)}
        place = {"output": os.fsdecode(database), "into": into}
        return Result(run("score", options | tables | place, model=self._model))

    @takes_options("evaluate")
    def evaluate(self, table: Table, *, page: bool = False, **options: Any) -> Result:
        """Metrics on customers whose outcome is known. With `page`, the result is a Report."""
        given = options | {"table": Source(table), "page": page or None}
        output = run("evaluate", given, model=self._model)
        return Report(output) if page else Result(output)

    @takes_options("export")
    def export(self, dialect: str, from_: str, **options: Any) -> str:
        """One SELECT that scores the table `from_`: for sqlite, postgresql, duckdb or spark."""
        given = options | {"dialect": dialect, "from": from_}
        return run("export", given, model=self._model).document

    def __repr__(self) -> str:
        return "ChurnModel" + (f"\n{self.summary}" if self.summary else "")


@takes_options("train")
def train(table: Table, **options: Any) -> ChurnModel:
    """Screens the table, then trains and cross-validates a churn model."""
    output = run("train", Source(table).training_options(options))
    return ChurnModel(output.model, Result(output))


@takes_options("serve")
def serve(model: Path, **options: Any) -> None:
    """Answers HTTP requests with the model in that file, until it is interrupted."""
    run("serve", options | {"model": os.fsdecode(model)})


@takes_options("features")
def features(table: Table, **options: Any) -> Features:
    """Turns logs into a table with one row for each customer and date."""
    source = Source(table)
    output = run("features", source.training_options(options))
    rows = output.take_tables()["features"]
    return Features(output, source.layout_with_spellings().restore(rows, rows.names[:1]))
