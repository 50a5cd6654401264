"""Scores and draws rows on Spark, and trains on a sample of a Spark table.

The workers need this package too. Results do not depend on the partitions, but for the sample.
"""

import operator
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from . import _core, _model
from ._job import run
from ._model import ChurnModel
from ._options import takes_options
from ._results import Result
from ._synthesizer import Synthesizer
from ._tables import Source

__all__ = ["sample", "score", "train"]

# A multiple of the library's blocks, so that no row is drawn twice.
_CHUNK_ROWS = 8192
_MOST_TARGET_VALUES = 50


def _collect(frame: DataFrame) -> pa.Table:
    """With times in the session's zone, as the workers get them. toArrow alone gives UTC."""
    zone = frame.sparkSession.conf.get("spark.sql.session.timeZone")
    table = frame.toArrow()
    for place, field in enumerate(table.schema):
        if pa.types.is_timestamp(field.type) and field.type.tz:
            zoned = table[place].cast(pa.timestamp(field.type.unit, zone))
            table = table.set_column(place, field.name, zoned)
    return table


def _run(model: _core.ChurnModel, rows: Any, options: Any, quiet: bool) -> _core.Output:
    given = {**options, "table": Source(rows, "Spark"), "threads": 1}
    return run("score", given, model=model, piece=0, quiet=quiet)


def _scores(model: _core.ChurnModel, rows: Any, options: Any, quiet: bool = False) -> pa.Table:
    # The first column is the identifier, which the caller's rows have.
    return pa.table(_run(model, rows, options, quiet).take_tables()["scores"]).remove_column(0)


def _latest_date(shared: Any, plain: DataFrame, names: list[str], options: Any) -> str | None:
    """The as-of date of the whole frame, which no one task can see."""

    def date_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            if batch.num_rows > 0:
                rows = batch.rename_columns(names)
                as_of = Result(_run(shared.value, rows, {**options, "reasons": 0}, True))["as_of"]
                yield pa.record_batch([pa.array([as_of], pa.string())], names=["as_of"])

    dates = plain.mapInArrow(date_batches, "as_of string")
    latest: str | None = dates.agg(functions.max("as_of")).collect()[0][0]
    return latest


@takes_options(
    "score", only=["decimal", "date_order", "missing", "reasons", "hide_reason", "as_of"]
)
def score(
    model: ChurnModel,
    frame: DataFrame,
    *,
    check_rows: int = 10_000,
    **options: Any,
) -> DataFrame:
    """The frame with `churn_probability`, `contact`, and `reason_1` and so on.

    The first `check_rows` are also scored at once on the driver, which shows their warnings,
    and refuses them if a column that the model relies on is renamed or unreadable.
    """
    if not isinstance(model, ChurnModel):
        raise ValueError(
            f"Expected a ChurnModel, such as a classifier's model_, not {type(model).__name__}."
        )
    names = frame.columns
    # A row of blanks shows the columns to come, and any that are lacking, without a Spark job.
    blank = pa.table([pa.nulls(1, kind) for kind in to_arrow_schema(frame.schema).types], names)
    added = from_arrow_schema(_scores(model._model, blank, options, quiet=True).schema)
    if taken := {name.lower() for name in names} & set(added.names):
        raise ValueError(f"The frame already has a column {min(taken)!r}. Rename or drop it.")
    if check_rows and len(first := _collect(frame.limit(check_rows))):
        # As a task would take them, and then as a whole table.
        given = {**options, "reasons": 0}
        _run(model._model, first, given, quiet=True)
        run("score", given | {"table": Source(first, "Spark")}, model=model._model)
    types = to_arrow_schema(added)
    shared = frame.sparkSession.sparkContext.broadcast(model._model)
    # mapInArrow takes a dot in a name for a field of a struct.
    plain = frame.toDF(*(f"c{place}" for place in range(len(names))))
    if options.get("as_of") is None and Result(_run(model._model, blank, options, True))["as_of"]:
        if latest := _latest_date(shared, plain, names, options):
            options["as_of"] = latest

    def score_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            if batch.num_rows == 0:
                continue
            scores = _scores(shared.value, batch.rename_columns(names), options).cast(types)
            columns = batch.columns + [column.combine_chunks() for column in scores.columns]
            yield pa.RecordBatch.from_arrays(columns, names=names + types.names)

    return plain.mapInArrow(score_batches, StructType([*frame.schema, *added]))


def sample(
    synthesizer: Synthesizer,
    rows: int,
    *,
    spark: SparkSession | None = None,
    partitions: int | None = None,
    seed: int | None = None,
    sampling_steps: int | None = None,
) -> DataFrame:
    """The rows that `synthesizer.sample` gives for that seed, in the library's own types."""
    rows = operator.index(rows)
    session = spark or SparkSession.active()
    options: Any = {"sampling_steps": sampling_steps, "threads": 1}
    if seed is not None:
        options["seed"] = seed
    first = pa.table(synthesizer._draw(min(rows, 1), options))
    schema = from_arrow_schema(first.schema, prefer_timestamp_ntz=True)
    types = to_arrow_schema(schema)
    shared = session.sparkContext.broadcast(synthesizer)

    def draw_chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for start in batch["id"].to_pylist():
                chunk = shared.value._draw(min(_CHUNK_ROWS, rows - start), options, start)
                yield from pa.table(chunk).cast(types).to_batches()

    return session.range(0, rows, _CHUNK_ROWS, partitions).mapInArrow(draw_chunks, schema)


_LOGS = ["events", "horizon", "snapshots", "value"]
_CAMPAIGNS = ["treatment", "untreated", "list", "randomised"]


@takes_options("train", without=["stayer_weight", *_LOGS, *_CAMPAIGNS])
def train(frame: DataFrame, *, rows: int = 500_000, **options: Any) -> ChurnModel:
    """Trains on the driver, on about so many rows, of which up to half are of the rarer outcome.

    `target` must be named. The model's risks and metrics are corrected to those of the whole frame.
    """
    target = options.get("target")
    if target not in frame.columns:
        raise ValueError(f"Pass target= one of the frame's columns: {', '.join(frame.columns)}.")
    if rows < 1:
        raise ValueError("rows must be at least 1.")
    assert target is not None
    outcome = frame["`" + target.replace("`", "``") + "`"]
    tally = frame.groupBy(outcome).count().limit(_MOST_TARGET_VALUES + 1)
    counts = {row[0]: row[1] for row in tally.collect()}
    positive, strata = _strata(counts, options)
    totals = [sum(counts[value] for value in values) for values in strata]
    quotas = [max(rows / 2, rows - other) for other in reversed(totals)]
    draw = functions.rand(options.get("seed") or 0)
    stays, leaves = (outcome.isin(values) for values in strata)
    share = functions.when(stays, quotas[0] / totals[0]).when(leaves, quotas[1] / totals[1])
    table = _collect(frame.where(draw < share))
    taken = [sum(table[target].to_pylist().count(value) for value in values) for values in strata]
    weight = totals[0] / max(taken[0], 1) * max(taken[1], 1) / totals[1]
    settings: dict[str, Any] = {**options, "positive": positive, "stayer_weight": weight}
    return _model.train(table, **settings)


def _strata(counts: dict[Any, int], options: dict[str, Any]) -> tuple[str, list[list[Any]]]:
    """The level that means churn, and the values of stayers and of churners, however spelt."""
    target = options["target"]
    if len(counts) > _MOST_TARGET_VALUES:
        raise ValueError(f"The target {target!r} has over {_MOST_TARGET_VALUES} values.")
    values = [value for value in counts if value is not None]
    total = sum(counts.values())
    likeness = [value for value in values for _ in range(1 + 1000 * counts[value] // total)]

    def level_for(positive: object) -> Any:
        source = Source(pa.table({target: likeness}), "Spark")
        given = {"target": target, "positive": positive, "missing": options.get("missing")}
        return Result(run("inspect", given | {"table": source}, quiet=True))["positive"]

    churn = level_for(options.get("positive"))
    if not churn:
        raise ValueError(
            f"The target {target!r} has the values {values}. "
            "It needs two, or positive= to say which is churn."
        )
    strata: list[list[Any]] = [[], []]
    for value in values:
        try:
            if str(value).strip():
                strata[level_for(value) == churn].append(value)
        except ValueError:
            # It stands for a blank.
            continue
    return churn, strata
