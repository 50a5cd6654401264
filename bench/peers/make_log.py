"""make_log.py FILE EVENTS writes 425 days of orders in the order of time, twenty a customer."""

import sys

import duckdb

path, events = sys.argv[1], int(sys.argv[2])
duckdb.sql(f"""
    SELECT 'C' || (1000000 + hash(i, 1) % {events // 20}) AS customer_id,
           TIMESTAMP '2023-01-01' + to_seconds(i * 425 * 86400 // {events}) AS ordered_at,
           ((500 + hash(i, 2) % 19500) / 100)::DECIMAL(6, 2) AS amount
    FROM range({events}) AS numbers(i)
""").write_csv(path)
