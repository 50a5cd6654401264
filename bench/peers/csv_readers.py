"""Reads a CSV file into typed columns with pandas, pyarrow and DuckDB.

Usage: csv_readers.py TABLE THREADS. Prints the best of three times for each, as JSON.
"""

import json
import sys
import timeit

import duckdb
import pandas as pd
import pyarrow as pa
from pyarrow import csv


def main() -> None:
    path, threads = sys.argv[1], int(sys.argv[2])
    pa.set_cpu_count(threads)
    engine = duckdb.connect(config={"threads": threads})
    readers = {
        f"pandas {pd.__version__}": lambda: pd.read_csv(path),
        f"pyarrow {pa.__version__}": lambda: csv.read_csv(path),
        f"DuckDB {duckdb.__version__}": lambda: engine.read_csv(path).to_arrow_table(),
    }
    times = {name: min(timeit.repeat(read, number=1, repeat=3)) for name, read in readers.items()}
    print(json.dumps(times))


if __name__ == "__main__":
    main()
