import numpy as np
import pandas as pd

import churnlab


def test_a_panel_gives_whole_customers_and_rows_meet_a_range():
    random = np.random.default_rng(0)
    fees = random.integers(1000, 9000, 60) / 100
    panel = pd.DataFrame(
        [
            (f"K{customer}", pd.Timestamp(2023, month, 1), fee, random.integers(100))
            for customer, fee in enumerate(fees)
            for month in range(1, 4 + customer % 5)
        ],
        columns=["customer_id", "month", "fee", "use"],
    )
    synthesizer = churnlab.Synthesizer(steps=50, layers=[16], no_rule=["use"]).fit(panel)
    copy = synthesizer.sample(customers=30)
    customers = copy.groupby("customer_id")
    assert customers.ngroups == 30 < len(copy)
    assert (customers["fee"].nunique() == 1).all()
    assert customers["month"].is_monotonic_increasing.all()
    assert synthesizer.sample(20, where={"use": "10..19"})["use"].between(10, 19).all()
