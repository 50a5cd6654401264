"""Writes customers with twenty columns that drive how long they stay: FILE ROWS DECIMALS."""

import sys

import numpy as np
import pandas as pd

path, rows, decimals = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(0)
values = np.hstack([random.normal(size=(rows, 10)).round(2), random.integers(0, 2, (rows, 10))])
stay = 60 * random.weibull(0.9, rows) * np.exp(values @ random.normal(0, 0.2, 20))
seen = random.uniform(0, 72, rows)
table = pd.DataFrame(values, columns=[f"x{i}" for i in range(20)])
table["tenure_months"] = np.ceil(np.minimum(stay, seen) * 10**decimals) / 10**decimals
table["churned"] = (stay <= seen).astype(int)
table.to_csv(path, index=False, float_format="%g")
