import datetime
import decimal
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import make_customers

import churnlab


def columns_of(table):
    return {column["name"]: column for column in churnlab.inspect(table)["columns"]}


def test_a_file_reads_as_its_csv(cli, customers):
    customers.to_csv("t.csv", index=False)
    shuffled_index = np.random.default_rng(0).permutation(len(customers))
    saved = customers.astype({"plan": "category", "months": "int8"}).set_axis(shuffled_index)
    saved.to_parquet("t.parquet", row_group_size=100)
    assert cli("inspect t.parquet")["columns"] == cli("inspect t.csv")["columns"]
    for kind in ("csv", "parquet"):
        cli(f"train t.{kind} --classifier logistic -o {kind}.churn")
        cli(f"score {kind}.churn t.{kind} -o {kind}.csv")
    assert Path("csv.csv").read_text() == Path("parquet.csv").read_text()


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ([decimal.Decimal("-1.50"), decimal.Decimal("0")], pa.decimal128(20, 9), (-1.5, 0)),
        ([0.1, 2.7], pa.float32(), (0.1, 2.7)),
        ([1.2345679e10, 9.876543e11], pa.float32(), (12_345_679_000, 987_654_300_000)),
        ([0.5, 2.0], pa.float16(), (0.5, 2)),
        ([1, 2**32], pa.uint64(), (1, 2**32)),
        ([1500, 60_000], pa.duration("ms"), (1.5, 60)),
        (
            [datetime.date(1969, 12, 31), datetime.date(9999, 12, 31)],
            pa.date32(),
            ("1969-12-31", "9999-12-31"),
        ),
        (
            [-86_400 * 10**9, 1_700_006_400 * 10**9],
            pa.timestamp("ns"),
            ("1969-12-31", "2023-11-15"),
        ),
        (
            [-9 * 3_600_000, 15 * 3_600_000],
            pa.timestamp("ms", "Asia/Tokyo"),
            ("1970-01-01", "1970-01-02"),
        ),
    ],
)
def test_each_type_keeps_its_values_and_nulls(tmp_path, values, kind, expected):
    table = pa.table({"x": pa.array([*values, None] * 6, kind), "churn": [0, 1] * 9})
    pq.write_table(table, tmp_path / "t")
    column = columns_of(tmp_path / "t")["x"]
    assert (column["min"], column["max"], column["missing"]) == (*expected, 6)


@pytest.mark.parametrize("int96", [False, True])
def test_a_time_that_spark_wrote_keeps_its_day(cli, monkeypatch, int96):
    midnight_in_berlin = datetime.datetime(2021, 6, 30, 22, tzinfo=datetime.UTC)
    table = pa.table({"x": [midnight_in_berlin] * 4})
    with pq.ParquetWriter(
        "t.parquet", table.schema, use_deprecated_int96_timestamps=int96, store_schema=False
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({"org.apache.spark.version": "4.0.0"})
    monkeypatch.setenv("TZ", "Europe/Berlin")
    assert cli("inspect t.parquet")["columns"][0]["min"] == "2021-07-01"


def test_nan_is_blank_and_lists_are_left_out_with_a_warning(tmp_path):
    table = pa.table(
        {
            "single": pa.array([1, float("nan"), 3], pa.float32()),
            "double": [1, float("nan"), 3],
            "tags": [["a"], [], None],
            "nothing": [None] * 3,
        }
    )
    pq.write_table(table, tmp_path / "t")
    with pytest.warns(churnlab.ChurnlabWarning, match='"tags" is left out'):
        columns = columns_of(tmp_path / "t")
    assert {name: c["missing"] for name, c in columns.items()} == {
        "single": 1,
        "double": 1,
        "nothing": 3,
    }


def test_identifiers_come_back_exactly(cli, model, customers):
    model.save("m.churn")
    uuids = [uuid.UUID(int=row * 3**75) for row in range(20)]
    longs = [2**62 + row for row in range(20)]
    for ids, array in (
        (uuids, pa.array([u.bytes for u in uuids], pa.uuid())),
        (longs, pa.array(longs)),
    ):
        table = pa.table(customers[:20]).set_column(0, "customer_id", array)
        pq.write_table(table, "t.parquet")
        cli("score m.churn t.parquet -o s.parquet")
        assert pq.read_table("s.parquet")["customer_id"].to_pylist() == list(map(str, ids))


def test_a_folder_of_parts_is_one_table(cli, model, customers):
    model.save("m.churn")
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    Path("parts/.part-0.crc").write_text("x")
    for part in range(12):
        rows = customers[125 * part : 125 * (part + 1)]
        # Writers differ in the order and the types of the columns.
        rows = rows.iloc[:, ::-1].astype({"months": float}) if part % 2 else rows
        rows.to_parquet(f"parts/part-{part}.parquet", index=part % 3 == 0)
    customers[:0].to_parquet("parts/part-12.parquet", index=False)
    expected = model.score(customers).scores
    cli("score m.churn parts/ -o s.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("s.parquet"), expected)

    pq.write_to_dataset(pa.table(customers), "keyed", partition_cols=["plan", "region"])
    scores = model.score("keyed").scores.sort_values("customer_id", ignore_index=True)
    pd.testing.assert_frame_equal(scores, expected)


def test_what_is_not_one_table_is_refused_by_name(cli, customers):
    Path("parts").mkdir()
    assert "holds no table" in cli("inspect parts", status=2)
    customers.to_parquet("parts/a.parquet")
    customers.drop(columns="fee").to_parquet("parts/b.parquet")
    assert "not one table" in cli("inspect parts", status=2)
    Path("parts/notes.txt").write_text("hello")
    assert '"notes.txt" in it is not Parquet' in cli("inspect parts", status=2)
    Path("parts/_delta_log").mkdir()
    assert "Delta" in cli("inspect parts", status=2)
    Path("cut.parquet").write_bytes(Path("parts/a.parquet").read_bytes()[:-100])
    assert "Cannot read cut.parquet" in cli("inspect cut.parquet", status=2)


def test_a_damaged_file_is_read_whole_or_refused(cli, synthesizer):
    synthesizer.save("g.churn")
    cli("synth sample g.churn --rows 300 -o t.parquet")
    whole = Path("t.parquet").read_bytes()
    refused = 0
    for place in np.random.default_rng(0).integers(4, len(whole), 60):
        Path("bad.parquet").write_bytes(
            whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :]
        )
        try:
            assert churnlab.inspect("bad.parquet")["rows"] == 300
        except ValueError:
            refused += 1
    assert refused > 30


def test_written_rows_are_typed_and_equal_the_csv(cli, synthesizer):
    synthesizer.save("g.churn")
    for kind in ("csv", "parquet"):
        cli(f"synth sample g.churn --rows 9000 -o s.{kind}")
    table = pq.read_table("s.parquet")
    assert [str(kind) for kind in table.schema.types[2:6]] == [
        "string",
        "int64",
        "double",
        "date32[day]",
    ]
    pd.testing.assert_frame_equal(table.to_pandas().astype({"joined": str}), pd.read_csv("s.csv"))


def test_a_failed_run_leaves_the_earlier_file(cli, model):
    model.save("m.churn")
    make_customers(60_000).to_csv("t.csv", index=False)
    with open("t.csv", "a") as file:
        file.write("1,2,3,4,5,6,7,8,9\n")
    Path("s.parquet").write_text("earlier")
    cli("score m.churn t.csv --reasons 0 -o s.parquet", status=2)
    assert Path("s.parquet").read_text() == "earlier"


def test_the_build_without_arrow_says_how_to_get_it(cli, system_build, customers, model):
    customers.to_parquet("t.parquet")
    model.save("m.churn")
    customers.to_csv("t.csv", index=False)
    for words in ("inspect t.parquet", "score m.churn t.csv -o s.parquet"):
        assert "./run --conda" in cli(words, status=2, program=system_build)


def test_a_pandas_index_decimals_and_periods(cli):
    table = pd.DataFrame(
        {
            "account": [decimal.Decimal(f"{n}.0000000000") for n in range(1000, 1020)],
            "month": pd.period_range("2023-01", periods=20, freq="M"),
        },
        index=pd.RangeIndex(500, 540, 2, name="customer_id"),
    )
    table.to_parquet("t.parquet")
    document = cli("inspect t.parquet")
    assert [column["name"] for column in document["columns"]] == ["account", "customer_id"]
    assert any("pandas.period" in warning for warning in document["warnings"])
    cli("synth fit t.parquet -o g --generator smote --keep account --keep customer_id")
    cli("synth sample g --rows 50 -o s.csv")
    rows = pd.read_csv("s.csv", dtype=str)
    assert rows["account"].str.fullmatch(r"10[01]\d").all()
    assert rows["customer_id"].astype(int).between(500, 538).all()


def test_days_outside_the_calendar_are_missing():
    days = pa.array([*range(19_000, 19_098), 2**31 - 1, 1 - 2**31], pa.date32())
    with pytest.warns(churnlab.ChurnlabWarning, match="out of range"):
        column = columns_of(pa.table({"seen": days, "churn": [0, 1] * 50}))["seen"]
    assert (column["min"], column["max"], column["missing"]) == ("2022-01-08", "2022-04-15", 2)


@pytest.mark.parametrize("summed", [100, 50_000])
def test_a_total_is_skipped_in_a_long_table(tmp_path, summed):
    fees = np.random.default_rng(0).integers(10, 99, 60_000).tolist()
    rows = [{"name": f"c{i}", "fee": fee, "churn": i % 2} for i, fee in enumerate(fees)]
    rows.insert(summed, {"name": "North Total", "fee": sum(fees[:summed])})
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "t")
    with pytest.warns(churnlab.ChurnlabWarning, match="Totals row"):
        assert churnlab.inspect(tmp_path / "t")["rows"] == len(fees)
