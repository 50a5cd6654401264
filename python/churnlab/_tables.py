"""Takes a caller's table as Arrow batches, and gives results back as the same kind of table."""

import os
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from . import _casts, _core, _pandas

# A pandas or Polars DataFrame, anything else with `__arrow_c_stream__`, or a path.
Table = Any
Path = str | os.PathLike[str]


def is_frame(table: object, library: str) -> bool:
    return library in sys.modules and isinstance(table, sys.modules[library].DataFrame)


@dataclass
class Layout:
    """A kind of table and its column types. The default is pandas, with the library's types."""

    # The caller's table, without rows.
    empty: Any = None
    schema: pa.Schema = field(default_factory=lambda: pa.schema([]))
    # By column, the levels that the caller pads with spaces, which the library trims.
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)

    def restore(
        self, rows: _core.Rows, only: Collection[str] | None = None, aligned: pa.Table | None = None
    ) -> Table:
        """Columns named as the caller's, or `only` some of them, take their names and types.

        If the rows are one for each of the caller's `aligned` table, they take its very cells.
        """
        places = {_core.heading_name(name): i for i, name in enumerate(self.schema.names)}
        if only is not None:
            places = {name: places[name] for name in only if name in places}
        rows.as_written = {
            name for name, i in places.items() if _casts.comes_as_text(self.schema.types[i])
        }
        made = pa.table(rows)
        names, columns, origins = [], [], []
        for name, column in zip(made.column_names, made.columns, strict=True):
            origin = places.get(name)
            if origin is not None:
                given = self.schema.field(origin)
                name = given.name
                if aligned is not None:
                    column = aligned.column(origin).slice(0, len(column))
                else:
                    column = _casts.cast(_casts.respell(column, self.spellings.get(name)), given)
            names.append(name)
            columns.append(column)
            origins.append(origin)
        return self._wrap(pa.table(columns, names=names), origins)

    def _wrap(self, table: pa.Table, origins: list[int | None]) -> Table:
        if isinstance(self.empty, pa.Table):
            return table
        if not is_frame(self.empty, "polars"):
            return _pandas.from_arrow(table, self.empty, self.schema, origins)
        frame = sys.modules["polars"].from_arrow(table)
        for name, origin in zip(table.column_names, origins, strict=True):
            if origin is None or not pa.types.is_dictionary(table[name].type):
                continue
            # An Enum cannot hold a fresh identifier.
            typed = frame[name].cast(str).cast(self.empty.dtypes[origin], strict=False)
            if typed.null_count() == frame[name].null_count():
                frame = frame.with_columns(typed)
        return frame


class Source:
    """One table of a job. `role` tells it from the job's others in messages."""

    def __init__(self, table: Table, role: str = "") -> None:
        self.batches: Any = None
        self.layout = Layout()
        self._coded: list[str] = []
        if isinstance(table, str | os.PathLike):
            path = os.fsdecode(table)
            self.word = f"./{path}" if path.startswith("-") else path
            return
        self.word = f"{role} {type(table).__name__}".strip()
        if type(table).__module__.startswith("pyspark.sql"):
            raise ValueError("For a Spark DataFrame, use churnlab.spark, or its toArrow().")
        if is_frame(table, "pandas"):
            self.batches, empty = _pandas.to_arrow(table), table.iloc[:0].copy()
            self._coded = _pandas.coded_columns(table)
        elif is_frame(table, "polars"):
            self.batches, empty = table.to_arrow(), table.clear()
        elif hasattr(table, "__arrow_c_stream__"):
            is_whole = isinstance(table, pa.Table)
            self.batches = table if is_whole else pa.RecordBatchReader.from_stream(table)
            empty = pa.table({})
            self._coded = [f.name for f in self.batches.schema if _casts.is_coded(f.type)]
        else:
            raise ValueError(
                f"Expected a pandas, Polars or Arrow table, or a path, not {type(table).__name__}."
            )
        self.layout = Layout(empty, self.batches.schema)
        names = [_core.heading_name(name) for name in self.batches.schema.names]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{self.word} has more than one column named {repeated[0]!r}.")

    def training_options(self, options: Mapping[str, Any], key: str = "table") -> dict[str, Any]:
        """The options and this table, with its categories of numbers declared as such."""
        types = {_core.heading_name(name): "category" for name in self._coded}
        return {**options, key: self, "type": types | dict(options.get("type") or {})}

    @property
    def whole(self) -> pa.Table | None:
        """None for a file, or a stream that can be read only once."""
        return self.batches if isinstance(self.batches, pa.Table) else None

    def layout_for_copies(self) -> Layout:
        # More would be names or identifiers, which a synthesizer must not keep.
        most_levels = 0 if self.whole is None else min(1000, len(self.whole) // 2)
        layout = self.layout_with_spellings(most_levels)
        if self.whole is not None and is_frame(layout.empty, "pandas"):
            return replace(layout, empty=_pandas.without_rare_levels(layout.empty, self.whole))
        return layout

    def bare_layout(self) -> Layout:
        """Only the kind of table. Dtypes and spellings come from the rows, and would leak."""
        empty = self.layout.empty
        if is_frame(empty, "polars"):
            return Layout(empty.select([]))
        return Layout(empty if isinstance(empty, pa.Table) else None)

    def layout_with_spellings(self, most: int = sys.maxsize) -> Layout:
        if self.whole is None:
            return self.layout
        columns = zip(self.whole.column_names, self.whole.columns, strict=True)
        spellings = {name: _casts.padded_texts(column, most) for name, column in columns}
        return replace(self.layout, spellings=spellings)


def exclusion_list(entries: Any) -> Source | None:
    """A table, a path, or just the identifiers."""
    if entries is None:
        return None
    if isinstance(entries, str | os.PathLike) or hasattr(entries, "columns"):
        return Source(entries, "exclusion")
    if hasattr(entries, "to_pylist"):
        entries = entries.to_pylist()
    return Source(pa.table({"": _pandas.to_array(list(entries))}), "exclusion")


def several_sources(tables: Any) -> list[Source]:
    """A table, a list of them, or a mapping from their names, such as "tickets"."""
    if not isinstance(tables, Mapping):
        listed = tables if isinstance(tables, list | tuple) else [tables]
        tables = {f"log {place}": table for place, table in enumerate(listed, start=1)}
    return [Source(table, str(name)) for name, table in tables.items()]
