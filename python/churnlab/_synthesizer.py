"""Synthetic tables."""

import os
import warnings
from typing import Self, Unpack

from . import _core, _options
from ._job import IN_MEMORY, run
from ._results import Result
from ._tables import Layout, Path, Source, Table


class Synthesizer:
    """Learns a table, and draws rows like its own. Only an explicit `target` is a label."""

    def __init__(self, **options: Unpack[_options.Synthesis]) -> None:
        _options.check(options, _options.Synthesis)
        self.options = options
        self.summary: Result | None = None
        self._model: _core.Synthesizer | None = None
        self._layout = Layout()

    def fit(self, table: Table) -> Self:
        source = Source(table)
        options = source.training_options(self.options)
        outcome = run(["synth", "fit", source.word, "-o", IN_MEMORY], options, source)
        self._model, self.summary = outcome.model, Result(outcome)
        self._layout = source.layout_for_copies()
        return self

    def sample(self, rows: int, **options: Unpack[_options.Sampling]) -> Table:
        """Rows of the kind and dtypes that `fit` was given.

        `seed` and `threads` default to the constructor's. One seed gives the same rows.
        """
        _options.check(options, _options.Sampling)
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

    def _draw(self, rows: int, options: _options.Sampling, first_row: int = 0) -> _core.Rows:
        shared = {name: self.options.get(name) for name in ("seed", "threads")}
        command = ["synth", "sample", IN_MEMORY, "-o", IN_MEMORY]
        given = {**shared, **options, "rows": rows}
        return run(command, given, model=self._fitted(), piece=first_row).take("synthetic")

    def _fitted(self) -> _core.Synthesizer:
        if self._model is None:
            raise ValueError("This Synthesizer has learnt nothing. Call fit, or Synthesizer.load.")
        return self._model
