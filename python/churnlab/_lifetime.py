"""How long customers stay, and what they are worth."""

import os
from typing import Any, Self

from . import _core
from ._job import run
from ._options import OPTIONS, takes_options
from ._results import Report, Result
from ._tables import Path, Source, Table, is_frame

# The options of `score` that a lifetime model takes are those that `lifetime` has too.
_SCORING = OPTIONS["lifetime"].keys() - {"value"}


def _restore(rows: _core.Rows, source: Source, table: Table) -> Table:
    identifier = [] if rows.names[0] == "row" else rows.names[:1]
    lifetimes = source.layout_with_spellings().restore(rows, identifier)
    is_by_row = "has_left" in rows.names and is_frame(table, "pandas")
    if is_by_row and len(lifetimes) == len(table):
        return lifetimes.set_axis(table.index)
    return lifetimes


class Forecast(Result):
    """`lifetimes` has a row for each customer."""

    def __init__(self, output: _core.Output, lifetimes: Table) -> None:
        super().__init__(output)
        self.lifetimes = lifetimes


class LifetimeModel:
    """From `lifetime` or `load`. It may be the `value` of a call list."""

    def __init__(self, model: _core.LifetimeModel) -> None:
        self._model = model

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(_core.LifetimeModel.load(os.fsencode(path)))

    def save(self, path: Path) -> None:
        self._model.save(os.fsencode(path))

    @takes_options("score", only=_SCORING)
    def score(self, table: Table, **options: Any) -> Forecast:
        """Each customer's expected stay or purchases, and their value."""
        source = Source(table)
        output = run("score", options | {"table": source}, model=self._model)
        return Forecast(output, _restore(output.take_tables()["scores"], source, table))


class Lifetimes(Report):
    """Also has the `model`, and the table `lifetimes` with a row for each customer."""

    def __init__(self, output: _core.Output, lifetimes: Table) -> None:
        super().__init__(output)
        self.model = LifetimeModel(output.model)
        self.lifetimes = lifetimes


@takes_options("lifetime")
def lifetime(table: Table, **options: Any) -> Lifetimes:
    """Curves and values from tenures, dates or a panel; or, with `horizon`, from a shop's log."""
    source = Source(table)
    output = run("lifetime", source.training_options(options))
    return Lifetimes(output, _restore(output.take_tables()["lifetimes"], source, table))
