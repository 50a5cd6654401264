"""duckdb_features.py LOG OURS OUT THREADS DATE... makes all the columns but BG/NBD's in SQL."""

import json
import sys
import time

import duckdb

log, ours, out, threads, *dates = sys.argv[1:]


def within(value: str, days: int, back: int = 0) -> str:
    return f"coalesce(sum({value}) FILTER (age >= {back} AND age < {back + days}), 0)"


USUAL_GAP = "((max(age) - min(age)) / nullif(count(*) - 1, 0))"
COLUMNS = {
    "days since last order": "min(age)",
    **{f"orders in {days} days": within("orders", days) for days in (30, 90, 365)},
    "spend in 30 days up to the last order": "arg_min(spend_to_here, age)",
    **{f"spend in {days} days": within("spend", days) for days in (30, 90, 365)},
    "spend in 90 days against the 90 before": f"{within('spend', 90)} - {within('spend', 90, 90)}",
    "average spend per order": "round(sum(spend) / sum(orders), 2)",
    "orders in 90 days against the 90 before": (
        f"{within('orders', 90)} - {within('orders', 90, 90)}"
    ),
    "days since first order": "max(age)",
    "days with orders in 90 days": "count(*) FILTER (age < 90)",
    "days with orders so far": "count(*)",
    "usual days between orders": f"round({USUAL_GAP}, 2)",
    "usual gaps since last order": f"round(min(age) / {USUAL_GAP}, 2)",
    "irregularity of orders": "if(count(*) > 2, round(stddev_pop(gap) / avg(gap), 2), NULL)",
    "churned": (
        f"CASE WHEN as_of < DATE '{dates[-1]}' "
        "THEN coalesce(arg_min_null(next_day, age) > as_of + 30, true)::INT END"
    ),
}
QUERY = f"""
    WITH days AS (
        SELECT customer_id, ordered_at::DATE AS day, count(*)::INT AS orders, sum(amount) AS spend
        FROM read_csv('{log}', types = {{'amount': 'DECIMAL(9, 2)'}}) GROUP BY ALL
    ), spaced AS (
        SELECT *, day - lag(day) OVER own AS gap, lead(day) OVER own AS next_day,
               sum(spend) OVER (own RANGE INTERVAL 29 DAYS PRECEDING) AS spend_to_here
        FROM days WINDOW own AS (PARTITION BY customer_id ORDER BY day)
    ), aged AS (
        SELECT *, as_of - day AS age
        FROM spaced JOIN (SELECT unnest({dates})::DATE AS as_of) ON day <= as_of
    )
    SELECT customer_id, as_of, {", ".join(f'{sql} AS "{name}"' for name, sql in COLUMNS.items())}
    FROM aged GROUP BY customer_id, as_of
"""

duckdb.sql(f"SET threads = {threads}; SET preserve_insertion_order = false")
duckdb.sql("SET enable_progress_bar = false")
rounds = []
for _ in range(3):
    start = time.perf_counter()
    duckdb.sql(f"COPY ({QUERY}) TO '{out}'")
    rounds.append(time.perf_counter() - start)

differs = " OR ".join(
    f'abs(coalesce(a."{name}", -1) - coalesce(b."{name}", -1)) > 0.011' for name in COLUMNS
)
wrong = duckdb.sql(
    f"FROM '{ours}' a FULL JOIN '{out}' b USING (customer_id, as_of) WHERE {differs} LIMIT 1"
).fetchall()
if wrong:
    sys.exit(f"The two differ: {wrong}")
version = f"DuckDB {duckdb.__version__}"
print(json.dumps({"seconds": min(rounds), "columns": len(COLUMNS) - 1, "version": version}))
