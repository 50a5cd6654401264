"""Synthetic tables."""

import os
import warnings
from typing import Any, Self

from . import _core
from ._job import run
from ._options import takes_options
from ._results import Result
from ._tables import Layout, Path, Source, Table


class Synthesizer:
    """Learns a table, and draws rows like its own. Only an explicit `target` is a label.

    With `epsilon`, it is differentially private, and its rows keep none of the table's dtypes.
    """

    @takes_options("synth fit")
    def __init__(self, **options: Any) -> None:
        self.options = options
        self.summary: Result | None = None
        self._model: _core.Synthesizer | None = None
        self._layout = Layout()

    def fit(self, table: Table) -> Self:
        source = Source(table)
        # A private fit pays for its types, and takes none from the dtypes.
        private = self.options.get("epsilon") is not None
        given = self.options | {"table": source}
        output = run("synth fit", given if private else source.training_options(self.options))
        self._model, self.summary = output.model, Result(output)
        self._layout = source.bare_layout() if private else source.layout_for_copies()
        return self

    @takes_options("synth sample")
    def sample(self, rows: int | None = None, **options: Any) -> Table:
        """Rows of the kind and dtypes that `fit` was given.

        After a fit on a panel or a log, `customers=N` gives whole histories in place of `rows`.
        `seed` and `threads` default to the constructor's. One seed gives the same rows.
        """
        return self._layout.restore(self._draw(rows, options))

    def save(self, path: Path) -> None:
        if self._fitted().holds_rows:
            warnings.warn("This model stores the real rows. Do not share its file.", stacklevel=2)
        self._fitted().save(os.fsencode(path))

    @classmethod
    def load(cls, path: Path, like: Table | None = None) -> Self:
        """The file holds no dtypes. Rows come as pandas, or as the table `like`."""
        synthesizer = cls()
        synthesizer._model = _core.Synthesizer.load(os.fsencode(path))
        if like is not None:
            synthesizer._layout = Source(like).layout_for_copies()
        return synthesizer

    def _draw(self, rows: int | None, options: dict[str, Any], first_row: int = 0) -> _core.Rows:
        shared = {name: self.options.get(name) for name in ("seed", "threads")}
        given = {**shared, **options, "rows": rows}
        return run("synth sample", given, model=self._fitted(), piece=first_row).take_tables()[
            "synthetic"
        ]

    def _fitted(self) -> _core.Synthesizer:
        if self._model is None:
            raise ValueError("This Synthesizer has learnt nothing. Call fit, or Synthesizer.load.")
        return self._model
