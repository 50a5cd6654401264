"""Turns the library's few column types back into a caller's Arrow types."""

import datetime
import warnings

import pyarrow as pa
import pyarrow.compute as pc

_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def _value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_text(kind: pa.DataType) -> bool:
    return _value_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def is_coded(kind: pa.DataType) -> bool:
    """Whether it is a category whose levels are not text."""
    return bool(pa.types.is_dictionary(kind)) and not _is_text(kind)


def comes_as_text(kind: pa.DataType) -> bool:
    return _is_text(kind) or bool(pa.types.is_decimal(_value_type(kind)))


def cast(column: pa.ChunkedArray, given: pa.Field) -> pa.ChunkedArray:
    """Fresh identifiers may not fit the type. They then take a wider one, or stay as text."""
    is_number = pa.types.is_integer(given.type) or pa.types.is_floating(given.type)
    for kind in [given.type, pa.int64()] if is_number else [given.type]:
        try:
            column = _cast(column, kind)
            break
        except (ValueError, pa.ArrowNotImplementedError):
            continue
    if column.type != given.type:
        message = f"Column {given.name!r} is {column.type}: its values do not fit {given.type}."
        warnings.warn(message, stacklevel=4)
    return column


def _cast(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    if pa.types.is_null(kind):
        return pa.chunked_array([pa.nulls(len(column))])
    if pa.types.is_dictionary(kind):
        return _cast(column, kind.value_type).dictionary_encode().cast(kind)
    if pa.types.is_timestamp(kind):
        # The library's times are those that clocks show in the column's zone.
        clocks = column.cast(pa.timestamp(kind.unit))
        if kind.tz is None:
            return clocks
        return pc.assume_timezone(clocks, kind.tz, ambiguous="earliest", nonexistent="latest")
    if pa.types.is_duration(kind):
        ticks = pc.multiply(column.cast(pa.float64()), _TICKS_PER_SECOND[kind.unit])
        return pc.round(ticks).cast(pa.int64()).cast(kind)
    if pa.types.is_time(kind):
        times = [text and datetime.time.fromisoformat(text) for text in column.to_pylist()]
        return pa.chunked_array([pa.array(times, kind)])
    if pa.types.is_floating(kind):
        numbers = column.cast(pa.float64(), safe=False).cast(kind)
        if _is_text(column.type) and len(numbers.cast(pa.float64()).unique()) < len(
            column.unique()
        ):
            raise ValueError("Identifiers would be rounded together")
        return numbers
    return column.cast(kind)


def padded_texts(column: pa.ChunkedArray, most: int) -> dict[str, str]:
    """By trimmed text, its spelling where that is only ever padded. Empty past `most` texts."""
    if not _is_text(column.type):
        return {}
    texts = column.cast(pa.large_string()).unique().drop_null()
    if len(texts) > most or texts.equals(pc.utf8_trim_whitespace(texts)):
        return {}
    written = set(texts.to_pylist())
    return {text.strip(): text for text in sorted(written) if text.strip() not in written}


def respell(column: pa.ChunkedArray, spellings: dict[str, str] | None) -> pa.ChunkedArray:
    if not spellings:
        return column
    places = pc.index_in(column, pa.array(list(spellings), column.type))
    return pc.coalesce(pa.array(list(spellings.values()), column.type).take(places), column)
