"""Every type means the same from every kind of frame and file."""

import datetime
import subprocess
import uuid
from decimal import Decimal
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pyarrow import feather
from test_files import predictions, program
from test_tables import run

import vvrkhs
from vvrkhs import (
    InfiniteCostClassifier,
    InfiniteExpectileRegressor,
    InfiniteOneClassSVM,
    InfiniteQuantileRegressor,
    MultiTaskRidge,
)

pytestmark = pytest.mark.filterwarnings("ignore:column `")

STEPS = np.arange(40)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fitted(data, *options):
    """What the program's ridge makes of a file with the target `y`."""
    program("fit", "ridge", data, "--target", "y", "-o", "model", *options)
    return vvrkhs.load("model")


def answers(data):
    return predictions("model", data).iloc[:, 0].to_numpy()


def refusal(*arguments):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        program(*arguments, stderr=subprocess.PIPE)
    return failure.value.stderr


def kept(data, column):
    """A column's cells as the program reads them."""
    pd.DataFrame({"x": STEPS, "y": STEPS}).to_csv("line.csv", index=False)
    fitted("line.csv", "--lambda", 1)
    program("predict", "model", data, "--keep", column, "-o", "kept.parquet")
    return pd.read_parquet("kept.parquet")[column].tolist()


def test_a_duration_is_the_same_in_every_unit_and_front():
    waits = pd.DataFrame({"wait": pd.to_timedelta(STEPS * 4000.5, "s").as_unit("ns"), "y": STEPS})
    waits.to_parquet("ns.parquet")
    model = fitted("ns.parquet")
    expected = answers("ns.parquet")
    assert_allclose(expected, STEPS, atol=0.2)
    micro = waits.astype({"wait": "timedelta64[us]"})
    micro.to_parquet("us.parquet")
    micro.to_feather("us.feather")
    micro.to_csv("us.csv", index=False)
    pl.from_pandas(micro).write_parquet("polars.parquet")
    for name in ("us.parquet", "us.feather", "us.csv", "polars.parquet"):
        assert_allclose(answers(name), expected, atol=1e-9, err_msg=name)
    objects, array = micro.astype(object), micro[["wait"]].to_numpy()
    for frame in (micro, objects, array, pl.from_pandas(micro), pa.table(micro)):
        assert_allclose(model.predict(frame), expected, atol=1e-9)


@pytest.mark.parametrize("kind", ["datetime64", "timedelta64"])
def test_an_array_of_times_has_one_unit_and_nat_is_a_gap(kind):
    X = (STEPS * 86_400).astype(f"{kind}[s]")[:, None]
    X[20] = "NaT"
    model = MultiTaskRidge().fit(X.astype(f"{kind}[ns]"), STEPS)
    for unit in ("us", "D"):
        assert_array_equal(model.predict(X.astype(f"{kind}[{unit}]")), model.predict(X))
    assert_allclose(model.predict(X), STEPS, atol=1)
    assert_allclose(model.predict(X[20:21]), model.predict(np.array([[np.nan]])))


@pytest.mark.filterwarnings("ignore:y has no value")
@pytest.mark.parametrize("kind", [MultiTaskRidge, InfiniteQuantileRegressor])
def test_a_target_of_durations_is_seconds_with_gaps(kind):
    X, seconds = STEPS[:, None], np.where(STEPS == 7, np.nan, 60.0 * STEPS + STEPS % 3)
    expected, waits = kind().fit(X, seconds).predict(X), pd.Series(pd.to_timedelta(seconds, "s"))
    for y in (waits, waits.to_numpy("timedelta64[ns]"), pl.from_pandas(waits)):
        assert_allclose(kind().fit(X, y).predict(X), expected)


def test_a_time_of_day_is_hours_from_everywhere():
    frame = pd.DataFrame({"at": [datetime.time(k // 2, k % 2 * 30) for k in STEPS], "y": STEPS})
    frame.to_csv("times.csv", index=False)
    frame.to_parquet("times.parquet")
    frames = [frame[["at"]], pl.from_pandas(frame[["at"]]), pa.table(frame[["at"]])]
    models = [MultiTaskRidge().fit(X, STEPS) for X in frames]
    for model in [*models, fitted("times.csv"), fitted("times.parquet")]:
        assert model.effect("at")["values"].max() == pytest.approx(
            19.5, abs=0.25
        )  # rounded outward
        for X in frames:
            assert_allclose(model.predict(X), answers("times.csv"), atol=1e-9)


@pytest.mark.parametrize(
    "frequency", ["Y", "Y-JUN", "Q", "Q-JAN", "M", "W", "W-WED", "W-THU", "D", "2D", "h", "min"]
)
def test_a_period_is_the_date_on_which_it_starts(frequency):
    periods = pd.period_range("1969-11-20", periods=len(STEPS), freq=frequency)
    pd.DataFrame({"x": STEPS, "when": periods}).to_parquet("periods.parquet")
    found = pd.to_datetime(kept("periods.parquet", "when"), format="ISO8601")
    assert_array_equal(found, periods.to_timestamp())


def test_identifiers_keep_every_digit():
    ids = {
        "decimal": pa.array([Decimal(10**37 + k) for k in range(3)], pa.decimal128(38, 0)),
        "unsigned": pa.array([2**64 - 1 - k for k in range(3)], pa.uint64()),
        "uuid": pa.array([uuid.UUID(int=7**45 + k).bytes for k in range(3)], pa.uuid()),
    }
    # Without Arrow's notes, as DuckDB and Spark write.
    pq.write_table(pa.table({"x": range(3), **ids}), "ids.parquet", store_schema=False)
    for name, cells in ids.items():
        assert kept("ids.parquet", name) == [str(cell) for cell in cells.to_pylist()]


def test_a_timestamp_of_sparks_may_be_late():
    late = pa.table({"x": [0], "end": pa.array([datetime.datetime(9999, 1, 1)])})
    pq.write_table(late, "late.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert kept("late.parquet", "end") == ["9999-01-01"]


def test_a_saved_frame_has_its_index_and_its_categories_of_digits():
    shops = {"shop": pd.Categorical(STEPS % 4 * 7), "till": pd.Categorical((STEPS % 3).astype(str))}
    X = pd.DataFrame(shops, index=pd.Index(STEPS**2, name="receipt"))
    y = np.array([0, 5, 1, 3])[STEPS % 4] + np.sin(STEPS) / 10
    X.assign(y=y).to_parquet("shops.parquet")
    model = fitted("shops.parquet")
    assert model.feature_names_in_.tolist() == ["shop", "till"]
    assert model.effect("shop")["values"].tolist() == ["0", "7", "14", "21"]
    assert_allclose(model.predict(X), MultiTaskRidge().fit(X, y).predict(X), atol=1e-9)
    assert "receipt" in fitted("shops.parquet", "--time", "receipt").feature_names_in_
    X.assign(x=0).to_parquet("indexed.parquet")
    assert kept("indexed.parquet", "receipt") == [str(number) for number in X.index]


def test_an_ordered_category_keeps_its_order():
    levels = ["low", "middle", "unused", "high"]
    grade = pd.Categorical(np.tile(["high", "low", "middle"], 30), levels, ordered=True)
    X, y = pd.DataFrame({"grade": grade}), grade.codes + np.sin(np.arange(90)) / 10
    polars = pl.DataFrame({"grade": pl.Series(list(grade), dtype=pl.Enum(levels)), "y": y})
    X.assign(y=y).to_parquet("pandas.parquet", row_group_size=2)
    polars.write_parquet("polars.parquet", row_group_size=40)
    frames = (X, polars.drop("y"), pa.table(X))
    models = [MultiTaskRidge(monotonic_cst={"grade": 1}).fit(frame, y) for frame in frames]
    models += [fitted(f"{name}.parquet", "--increasing", "grade") for name in ("pandas", "polars")]
    for model in models:
        found = model.predict(pd.DataFrame({"grade": levels}))
        assert_allclose(found[[0, 1, 3]], [0, 1, 3], atol=0.1)
        assert np.all(np.diff(found) >= 0)


def test_every_codec_and_format_is_read():
    frame = pd.DataFrame({"x": STEPS, "y": np.sin(STEPS / 5)})
    frame.to_csv("clean.csv", index=False)
    fitted("clean.csv")
    for codec in ("lz4", "brotli", "gzip", "zstd"):
        frame.to_parquet(f"{codec}.data", compression=codec, write_page_checksum=True)
    for codec in ("lz4", "zstd", "uncompressed"):
        feather.write_feather(frame, f"feather-{codec}.data", compression=codec, chunksize=7)
    pl.from_pandas(frame).write_ipc("polars.data")
    pl.from_pandas(frame).write_ipc_stream("stream.data")
    with pa.output_stream("csv.data", compression="zstd") as packed:
        packed.write(Path("clean.csv").read_bytes())
    for path in Path().glob("*.data"):
        assert_array_equal(answers(path), answers("clean.csv"), err_msg=path.name)
    for ending, packer in (("xz", "xz"), ("bz2", "bzip2")):
        frame.to_csv(f"rows.csv.{ending}")
        assert f"compressed with {packer}" in refusal("predict", "model", f"rows.csv.{ending}")
    program("predict", "model", "clean.csv", "-o", "out.feather")
    assert_allclose(pd.read_feather("out.feather")["y"], answers("clean.csv"))


def test_partitions_have_their_names_and_come_in_order():
    cities = ["Köln", "New York", "a/b=50%"]
    frame = pd.DataFrame({"x": range(12), "city": np.repeat(cities, 4)})
    frame.to_parquet("cities", partition_cols=["city"])
    assert kept("cities", "city") == frame["city"].tolist()
    dd.from_pandas(frame, npartitions=12).to_parquet("parts")
    assert kept("parts", "x") == [str(row) for row in range(12)]


def test_parts_may_differ_in_their_types_and_columns():
    Path("parts").mkdir()
    parts = [{"x": [1], "note": [None]}, {"note": ["a"], "x": [2.5], "more": [7]}]
    for number, part in enumerate(parts):
        pq.write_table(pa.table(part | {"y": [number]}), f"parts/{number}.parquet")
    assert [kept("parts", name) for name in ("x", "note", "more")] == [
        ["1", "2.5"],
        ["", "a"],
        ["", "7"],
    ]
    assert fitted("parts", "--lambda", 1).feature_names_in_.tolist() == ["x", "note"]


def mixed():
    X = pd.DataFrame({"a": np.sin(STEPS), "b": pd.array(STEPS % 7, "int32[pyarrow]")})
    X.loc[5, "b"] = None
    return X.assign(town=np.where(STEPS % 3, "Graz", "Linz")), 3 * np.sin(STEPS) + STEPS % 7


def test_any_frame_is_read_by_name():
    X, y = mixed()
    model, swapped = MultiTaskRidge().fit(X, y), X[["town", "b", "a"]]
    expected = model.predict(X)
    forms = [
        pa.table,
        pa.record_batch,
        lambda frame: pa.table(frame).to_reader(max_chunksize=7),
        lambda frame: pl.from_pandas(frame).lazy(),
        lambda frame: dd.from_pandas(frame, 3),
    ]
    for form in forms:
        assert_array_equal(model.predict(form(swapped)), expected)
        assert_allclose(MultiTaskRidge().fit(form(X), y).predict(X), expected, atol=1e-9)
    odd = pl.from_pandas(X).with_columns(none=None, tags=[1], long=pl.lit(1, pl.Int128))
    assert_array_equal(model.predict(odd), expected)
    gaps = [odd.with_columns(a=None, long=0), X.assign(a=np.nan)]
    assert_array_equal(*map(model.predict, gaps))
    assert_array_equal(model.predict(odd.with_columns(pl.col("b").cast(pl.Int128))), expected)


def test_pandas_needs_no_pyarrow():
    run("""
import sys
sys.modules["pyarrow"] = None
import datetime, numpy as np, pandas as pd, vvrkhs
k = np.arange(60)
X = pd.DataFrame({
    "town": np.where(k % 2, "Graz", "Linz"), "shop": pd.Categorical(k % 3), "new": k % 5 == 0,
    "rooms": pd.array(k % 4, "Int64"), "wait": pd.to_timedelta(k % 7, "h"),
    "day": [datetime.date(2024, 1, 1 + day % 9) for day in range(60)],
})
y = k % 2 + k % 3 + k % 4
assert np.allclose(vvrkhs.MultiTaskRidge().fit(X, y).predict(X), y, atol=0.1)
""")


def test_a_name_may_have_spaces_around_it():
    X, y = pd.DataFrame({" a": STEPS, "b ": STEPS % 3}), np.sin(STEPS / 3)
    model = MultiTaskRidge(monotonic_cst={" a": 1}).fit(X, y)
    assert np.all(np.diff(model.predict(X.assign(**{"b ": 0}))) >= -1e-9)
    assert_allclose(model.explain(X).sum(axis=1), model.predict(X), atol=1e-9)
    assert len(model.effect(" a")["values"]) > 1
    assert model.predict_gradient(X).shape == X.shape


def test_an_empty_frame_is_refused_in_its_own_names():
    with pytest.raises(ValueError, match=r"the columns are `a`, `b`$"):
        MultiTaskRidge().fit(pd.DataFrame({"a": [None] * 9, "b": np.nan}), np.arange(9))


def test_the_programs_classes_are_in_scikit_learns_order():
    X = pd.DataFrame({"x": np.arange(90)})
    y = np.repeat(["9", "10", "other"], 30)
    X.assign(y=y).to_csv("labels.csv", index=False)
    program("fit", "classify", "labels.csv", "--target", "y", "-o", "model")
    model = vvrkhs.load("model")
    assert model.classes_.tolist() == ["10", "9", "other"]
    middles, labels = X[15::30], y[15::30]
    assert_array_equal(model.classes_[model.predict_proba(middles).argmax(axis=1)], labels)
    assert_array_equal(model.predict(middles), labels)
    assert set(model.predict(middles, costs=[[0, 1e9, 1e9], [1, 0, 1], [1, 1, 0]])) == {"10"}


def test_fit_predict_leaves_the_parameters_alone():
    detector, (X, _) = InfiniteOneClassSVM(), mixed()
    detector.fit_predict(X)
    assert detector.get_params() == InfiniteOneClassSVM().get_params()
    expected = InfiniteOneClassSVM().fit(X[1:]).predict_level(X)
    assert_array_equal(detector.fit(X[1:]).predict_level(X), expected)


@pytest.mark.parametrize(
    "kind", [InfiniteQuantileRegressor, InfiniteExpectileRegressor, InfiniteCostClassifier]
)
def test_a_score_skips_rows_without_a_target(kind):
    X, y = mixed()
    y = np.round(y) if kind is not InfiniteCostClassifier else (y > 3).astype(float)
    model, weights = kind().fit(X[::2], y[::2]), 1 + STEPS % 3
    expected = model.score(X[2:], y[2:], weights[2:])
    assert model.score(X, np.where(STEPS < 2, np.nan, y), weights) == expected


def test_predict_std_takes_a_task_for_each_row():
    X, y = mixed()
    tasks = np.where(STEPS % 2, "loud", "calm")
    model = MultiTaskRidge().fit(X, y + STEPS % 2 * np.cos(STEPS**2), tasks=tasks)
    assert_allclose(model.predict_std(X, tasks=tasks), model.predict_std(X)[STEPS, STEPS % 2])
