"""Times lifelines' Cox model on a table of make_stays.py."""

import json
import sys
import time

import lifelines
import pandas as pd

table = pd.read_csv(sys.argv[1])
rounds = []
for _ in range(3):
    start = time.perf_counter()
    model = lifelines.CoxPHFitter().fit(table, "tenure_months", "churned")
    rounds.append(time.perf_counter() - start)
result = {"seconds": min(rounds), "coefficients": model.params_.to_dict()}
print(json.dumps(result | {"version": f"lifelines {lifelines.__version__}"}))
