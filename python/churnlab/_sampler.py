"""The diffusion generator as an imbalanced-learn sampler."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.utils import check_sampling_strategy

from . import _scikit
from ._job import run
from ._results import Result
from ._synthesizer import Synthesizer
from ._tables import Source, Table, is_frame


@dataclass(kw_only=True, repr=False, eq=False)
class DiffusionSampler(BaseOverSampler):
    """Adds synthetic rows to the rarer classes, in SMOTE's place. It also takes strings and blanks.

    `sampling_strategy` and `random_state` are imbalanced-learn's. The others are options of
    `churnlab synth fit` and `synth sample`, and None is each one's default.
    Identifiers get fresh values.
    """

    sampling_strategy: Any = "auto"
    generator: str | None = None
    steps: int | None = None
    batch: int | None = None
    layers: Sequence[int] | None = None
    sampling_steps: int | None = None
    device: str | None = None
    threads: int | None = None
    random_state: Any = None

    def fit(self, X: Any, y: Any) -> Self:
        """Checks the input, and works out `sampling_strategy_`."""
        self._check(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The given rows and then the synthetic ones, in the kinds and dtypes given."""
        return self._fit_resample(X, y)

    def _check(self, X: Any, y: Any) -> tuple[Table, Any]:
        table = _scikit.as_table(self, X, reset=True)
        labels = _scikit.check_labels(table, y)
        self.sampling_strategy_ = check_sampling_strategy(
            self.sampling_strategy, labels, "over-sampling"
        )
        return table, labels

    def _fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        table, labels = self._check(X, y)
        classes, codes = np.unique(labels, return_inverse=True)
        counts = [int(self.sampling_strategy_.get(label, 0)) for label in classes]
        parts = [table]
        if any(counts):
            seed = _scikit.seed_of(self.random_state)
            labelled, target = _scikit.with_target(table, "class", codes)
            synthesizer = self._learn(labelled, target, seed, named=_scikit.has_names(X))
            for code in np.flatnonzero(counts):
                drawn = synthesizer.sample(
                    counts[code],
                    where={target: code},
                    seed=seed + int(code),
                    sampling_steps=self.sampling_steps,
                )
                parts.append(_like(table, drawn))
        rows = _stack(parts) if _scikit.has_names(X) else _array_like(X, _stack(parts))
        return rows, _labels_like(y, np.concatenate([labels, np.repeat(classes, counts)]))

    def _learn(self, table: Table, target: str, seed: int, named: bool) -> Synthesizer:
        options = {"target": target, "seed": seed, "threads": self.threads}
        found = Result(run("inspect", Source(table).training_options(options), quiet=True))
        # A column that gives the class away must come back too. No number of an array is a name.
        keep = [
            column["name"]
            for column in found["columns"][:-1]
            if column["role"] == "leak" or (not named and column["type"] == "number")
        ]
        fitting = {
            name: getattr(self, name)
            for name in ("generator", "steps", "batch", "layers", "device")
        }
        return Synthesizer(**options, **fitting, keep=keep).fit(table)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.input_tags.sparse = False
        return tags


def _like(table: Table, drawn: Table) -> Table:
    """Without the class. A column that was not learnt, such as one of lists, is blank."""
    names = _scikit.column_names(table)
    if is_frame(table, "pandas"):
        return drawn.reindex(columns=names).set_axis(table.columns, axis="columns")
    return drawn.select([name for name in names if name in _scikit.column_names(drawn)])


def _stack(parts: list[Table]) -> Table:
    if is_frame(parts[0], "polars"):
        return sys.modules["polars"].concat(parts, how="diagonal_relaxed")
    if not isinstance(parts[0], pa.Table):
        return sys.modules["pandas"].concat(parts, ignore_index=True)
    # Fresh identifiers may have needed a wider type.
    types = {field.name: field.type for part in parts for field in part.schema}
    parts = [
        part.cast(pa.schema({name: types[name] for name in part.column_names})) for part in parts
    ]
    return pa.concat_tables(parts, promote_options="default")


def _array_like(X: Any, table: pa.Table) -> Any:
    dtype = np.asarray(X).dtype
    columns = [
        column.to_numpy().astype(str if dtype.kind == "U" else dtype) for column in table.columns
    ]
    array = np.column_stack(columns)
    return array.tolist() if isinstance(X, list) else array


def _labels_like(y: Any, labels: Any) -> Any:
    if is_frame(y, "pandas"):
        return type(y)(labels, columns=y.columns).astype(y.dtypes)
    if type(y).__name__ != "Series":
        return labels.tolist() if isinstance(y, list) else labels
    # pandas takes the values first, and Polars the name.
    key = "data" if hasattr(y, "iloc") else "values"
    return type(y)(**{key: labels.tolist()}, name=y.name, dtype=y.dtype)
