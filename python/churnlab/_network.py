"""Bayesian networks."""

import os
from collections.abc import Mapping
from typing import Any, Self

from . import _core
from ._job import run
from ._options import takes_options
from ._results import Result
from ._tables import Layout, Path, Source, Table


class BayesianNetwork:
    """A network over a table's columns. Only an explicit `target` gives it one."""

    @takes_options("network learn")
    def __init__(self, **options: Any) -> None:
        self.options = options
        self.summary: Result | None = None
        self._model: _core.BayesianNetwork | None = None
        self._layout = Layout()

    def fit(self, table: Table) -> Self:
        source = Source(table)
        output = run("network learn", source.training_options(self.options))
        self._model, self.summary, self._layout = output.model, Result(output), source.layout
        return self

    @property
    def arcs(self) -> list[tuple[str, str]]:
        return [(start, end) for start, end in Result(self._export("graph.dot"))["arcs"]]

    @property
    def blanket(self) -> list[str]:
        """The columns that leave the target independent of all the others."""
        return list(Result(self._export("graph.dot"))["blanket"])

    def query(self, of: str, given: Mapping[str, object] | None = None) -> dict[str, float]:
        """The exact posterior of a column, by level."""
        output = run("network query", {"of": of, "given": given}, model=self._fitted())
        return dict(Result(output)["posterior"])

    @takes_options("network sample", without=["encoding"])
    def sample(self, rows: int, **options: Any) -> Table:
        """Rows of level names, since a network knows a number only by its bin."""
        shared = {name: self.options.get(name) for name in ("seed", "threads")}
        output = run("network sample", {**shared, **options, "rows": rows}, model=self._fitted())
        return self._layout.restore(output.take_tables()["synthetic"], only=[])

    def save(self, path: Path) -> None:
        self._fitted().save(os.fsencode(path))

    def export(self, path: Path) -> None:
        """Writes .bif, .xmlbif, .net, .dot or .svg, by the extension."""
        _core.write_file(os.fsencode(path), self._export(os.fsdecode(path)).document)

    @classmethod
    def load(cls, path: Path, encoding: str = "") -> Self:
        """A model file, or a BIF, XMLBIF or Hugin file."""
        network = cls()
        network._model = _core.BayesianNetwork.load(os.fsencode(path), encoding)
        return network

    def _repr_svg_(self) -> str | None:
        try:
            return self._export("graph.svg").document
        except ValueError:
            # Not fitted, or no Graphviz: the notebook shows the plain text.
            return None

    def _export(self, name: str) -> _core.Output:
        return run("network export", {"output": name}, model=self._fitted())

    def _fitted(self) -> _core.BayesianNetwork:
        if self._model is None:
            raise ValueError("This network has learnt nothing. Call fit, or BayesianNetwork.load.")
        return self._model
