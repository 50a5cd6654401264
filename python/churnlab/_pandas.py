"""pandas tables to and from Arrow. pandas is imported on use, which keeps the command quick."""

from typing import Any

import pyarrow as pa


def to_arrow(frame: Any) -> pa.Table:
    columns = [_column_to_arrow(column) for _, column in frame.items()]
    return pa.table(columns, names=[str(name) for name in frame.columns])


def coded_columns(frame: Any) -> list[str]:
    """The categorical columns whose levels are not text."""
    return [
        str(name)
        for name, dtype in frame.dtypes.items()
        if dtype.name == "category" and dtype.categories.inferred_type != "string"
    ]


def without_rare_levels(empty: Any, rows: pa.Table) -> Any:
    """A categorical dtype lists its levels, and would carry a rare one into a synthetic copy."""
    fewest = 5
    empty = empty.copy()
    for place, dtype in enumerate(empty.dtypes):
        if dtype.name != "category":
            continue
        counts = {entry["values"]: entry["counts"] for entry in rows[place].value_counts().tolist()}
        rare = [level for level in dtype.categories if 0 < counts.get(str(level), 0) < fewest]
        empty.isetitem(place, empty.iloc[:, place].cat.remove_categories(rare))
    return empty


def to_array(values: Any) -> Any:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        import pandas as pd

        # Such as numbers among text, from a spreadsheet.
        return pa.array(pd.Series(values, dtype=object).astype("string"))


def _column_to_arrow(column: Any) -> Any:
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        levels = pa.array([str(level) for level in column.cat.categories], pa.large_string())
        return levels.take(pa.array(codes, mask=codes < 0))
    if isinstance(column.dtype, pd.PeriodDtype | pd.IntervalDtype):
        return pa.array(column.astype("string"))
    if isinstance(column.dtype, pd.SparseDtype):
        return to_array(column.sparse.to_dense())
    return to_array(column)


def from_arrow(table: pa.Table, like: Any, schema: pa.Schema, origins: list[int | None]) -> Any:
    """`origins` gives, for each column, the one of `like` whose name and dtype it takes.

    `schema` is that of `like`. A column of another type did not fit, and keeps its own.
    """
    import pandas as pd

    columns = {}
    for name, column, origin in zip(table.column_names, table.columns, origins, strict=True):
        if origin is None:
            columns[name] = column.to_pandas()
        elif column.type != schema.types[origin]:
            columns[like.columns[origin]] = column.to_pandas()
        else:
            columns[like.columns[origin]] = _column_from_arrow(column, like.dtypes.iloc[origin])
    return pd.DataFrame(columns)


def _column_from_arrow(column: pa.ChunkedArray, dtype: Any) -> Any:
    import pandas as pd

    if isinstance(dtype, pd.CategoricalDtype):
        texts = column.to_pandas()
        levels = {str(level).strip(): level for level in dtype.categories}
        # Fresh identifiers and numbers are no level of the caller's.
        fresh = [text for text in texts.dropna().unique() if text.strip() not in levels]
        if fresh:
            dtype = pd.CategoricalDtype([*dtype.categories, *fresh], dtype.ordered)
        values = texts.map(lambda text: levels.get(text.strip(), text), na_action="ignore")
        return values.astype(dtype)
    if pd.api.types.is_object_dtype(dtype):
        return pd.Series(column.to_pylist(), dtype=object)
    try:
        return column.to_pandas(integer_object_nulls=True).astype(dtype)
    except (TypeError, ValueError):
        return column.to_pandas()
