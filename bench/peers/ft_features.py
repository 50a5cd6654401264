"""ft_features.py LOG OURS OUT THREADS DATE... makes the columns that Featuretools has built in."""

import json
import sys
import time

import featuretools as ft
import numpy as np
import pandas as pd

log, ours, out, _, *dates = sys.argv[1:]

start = time.perf_counter()
orders = pd.read_csv(log, parse_dates=["ordered_at"])
orders["ordered_at"] = orders["ordered_at"].dt.floor("D")
entities = ft.EntitySet("shop")
entities.add_dataframe(orders, "orders", index="order", make_index=True, time_index="ordered_at")
entities.normalize_dataframe("orders", "customers", "customer_id")
entities.add_last_time_indexes()
firsts = entities["customers"][["customer_id", "first_orders_time"]]
pairs = firsts.merge(pd.DataFrame({"time": pd.to_datetime(dates)}), how="cross")
cutoffs = pairs[pairs["first_orders_time"] <= pairs["time"]][["customer_id", "time"]]


def aggregate(primitives: list[str], days: int | None = None) -> pd.DataFrame:
    matrix, _ = ft.dfs(
        entityset=entities,
        target_dataframe_name="customers",
        cutoff_time=cutoffs,
        cutoff_time_in_index=True,
        training_window=days and f"{days} days",
        agg_primitives=primitives,
        trans_primitives=[],
        max_depth=1,
    )
    return matrix


always = aggregate(["time_since_last", "time_since_first", "mean"])
table = pd.DataFrame(
    {
        "days since last order": always["TIME_SINCE_LAST(orders.ordered_at)"] / 86400,
        "days since first order": always["TIME_SINCE_FIRST(orders.ordered_at)"] / 86400,
        "average spend per order": always["MEAN(orders.amount)"],
    }
)
windows = {days: aggregate(["count", "sum"], days) for days in (30, 90, 180, 365)}
for name, column in (("orders", "COUNT(orders)"), ("spend", "SUM(orders.amount)")):
    for days in (30, 90, 365):
        table[f"{name} in {days} days"] = windows[days][column]
    table[f"{name} in 90 days against the 90 before"] = (
        2 * windows[90][column] - windows[180][column]
    )
table.round(2).to_csv(out)
seconds = time.perf_counter() - start

theirs = pd.read_csv(out, index_col=[0, 1]).sort_index()
expected = pd.read_csv(ours, index_col=[0, 1]).sort_index()[theirs.columns]
np.testing.assert_allclose(theirs.to_numpy(), expected.to_numpy(), atol=0.011)
version = f"Featuretools {ft.__version__}"
print(json.dumps({"seconds": seconds, "columns": len(theirs.columns), "version": version}))
