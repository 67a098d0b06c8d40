"""Frames with text, categories, dates and gaps, through every front."""

import os
import pickle
import subprocess
import sys

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import scores
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from test_files import predictions, program

import vvrkhs
from vvrkhs import InfiniteOneClassSVM, InfiniteQuantileRegressor, MultiTaskRidge, kernels, theory

pytestmark = pytest.mark.filterwarnings("ignore:column `")


def sales(rows=120):
    random = np.random.default_rng(0)
    size, town = random.uniform(1, 5, rows), random.choice(["Graz", "Linz", "Wien"], rows)
    frame = pd.DataFrame(
        {
            "size": np.where(random.uniform(size=rows) < 0.1, np.nan, size),
            "town": pd.Series(town).mask(random.uniform(size=rows) < 0.1),
            "rooms": pd.array(random.integers(1, 5, rows), "Int64"),
            "new": random.uniform(size=rows) < 0.5,
            "sold": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(random.integers(0, 300, rows), "D"),
        }
    )
    frame.loc[3, ["rooms", "sold"]] = None
    return frame, pd.Series(size + 2 * (town == "Wien") + random.normal(0, 0.2, rows), name="y")


@pytest.mark.parametrize("kind", [MultiTaskRidge, InfiniteQuantileRegressor])
def test_every_front_gives_the_same_model(kind, tmp_path):
    X, y = sales()
    y[7] = np.nan
    expected = kind().fit(X, y).predict(X)
    assert np.nanmedian(np.abs(expected - y)) < 0.3
    polars = pl.from_pandas(X)
    assert_allclose(kind().fit(polars, pl.from_pandas(y)).predict(polars), expected, atol=1e-9)
    lazy = dd.from_pandas(X.assign(y=y), 3)
    assert_allclose(
        vvrkhs.dask.fit(kind(), lazy[list(X)], lazy["y"]).predict(X), expected, atol=1e-9
    )

    X.assign(y=y).to_csv(tmp_path / "pandas.csv.gz", index=False)
    X.assign(y=y).to_parquet(tmp_path / "pandas.parquet", compression="zstd", row_group_size=50)
    pl.from_pandas(X.assign(y=y)).write_parquet(tmp_path / "polars.parquet")
    lazy.to_parquet(tmp_path / "folder")
    for name in ("pandas.csv.gz", "pandas.parquet", "polars.parquet", "folder"):
        program("fit", kind._task, tmp_path / name, "--target", "y", "-o", tmp_path / "model")
        assert_allclose(
            vvrkhs.load(tmp_path / "model").predict(X), expected, atol=1e-9, err_msg=name
        )


def test_every_front_reads_text_alike(tmp_path):
    random, words = np.random.default_rng(0), ["plain", "spicy", "double", "chicken", "salad"]
    chosen = np.array([random.permutation(5)[:2] for _ in range(200)])
    X = pd.DataFrame({"dish": [f"{words[a]} {words[b]} {k}" for k, (a, b) in enumerate(chosen)]})
    y = chosen.sum(axis=1) + random.normal(0, 0.1, 200)
    model, new = (
        MultiTaskRidge().fit(X, y),
        pd.DataFrame({"dish": ["Chicken salad", "plain spicy"]}),
    )
    assert_allclose(model.predict(new), [7, 1], atol=0.5)
    assert model.explain(new).shape == (2, 2)
    X.assign(y=y).to_csv(tmp_path / "menu.csv", index=False)
    program("fit", "ridge", tmp_path / "menu.csv", "--target", "y", "-o", tmp_path / "model")
    for other in (
        vvrkhs.load(tmp_path / "model"),
        MultiTaskRidge().fit(pl.from_pandas(X), y),
        vvrkhs.dask.fit(MultiTaskRidge(), dd.from_pandas(X, 3), y),
    ):
        assert_allclose(other.predict(new), model.predict(new), atol=1e-6)


def test_a_file_keeps_the_encoding_and_the_parameters(estimator, tmp_path):
    X, y = sales()
    X["name"] = [f"house {row}" for row in range(len(X))]
    estimator.set_params(
        kernel=kernels.Gaussian(50.0) + 2 * kernels.Laplace(9.0), length_scale=None
    )
    estimator.fit(X, y > 3 if is_classifier(estimator) else y).save(tmp_path / "model")
    for copy in (vvrkhs.load(tmp_path / "model"), pickle.loads(pickle.dumps(estimator))):
        assert repr(copy) == repr(estimator)
        assert_array_equal(scores(copy, X), scores(estimator, X))
    X.to_parquet(tmp_path / "new.parquet")
    program("predict", tmp_path / "model", tmp_path / "new.parquet", "-o", tmp_path / "out.parquet")
    written = pd.read_parquet(tmp_path / "out.parquet")
    assert_allclose(
        written.iloc[:, -1], predictions(tmp_path / "model", tmp_path / "new.parquet").iloc[:, -1]
    )


def test_nu_is_saved(tmp_path):
    InfiniteOneClassSVM(nu=0.01).fit(sales()[0]).save(tmp_path / "model")
    assert vvrkhs.load(tmp_path / "model").nu == 0.01


def test_a_category_of_integers_is_no_amount():
    X = pd.DataFrame({"shop": pd.Categorical([1, 2, 1000] * 20)})
    y = np.tile([0.0, 5.0, 1.0], 20) + np.sin(np.arange(60)) / 100
    model = MultiTaskRidge().fit(X, y)
    assert_allclose(model.predict(pd.DataFrame({"shop": [1, 2, 1000]})), [0, 5, 1], atol=0.05)
    with pytest.warns(UserWarning, match="column `shop`"):
        unseen = model.predict(pd.DataFrame({"shop": [3, 999]}))
    assert unseen[0] == unseen[1]


def test_a_date_is_the_same_in_every_unit():
    X, y = sales()
    model = MultiTaskRidge().fit(
        X.astype({"sold": "datetime64[us]"}), y + X["sold"].dt.month.fillna(5)
    )
    others = [X.astype({"sold": "datetime64[ns]"}), X.assign(sold=X["sold"].dt.date)]
    for other in [
        *others,
        X.assign(sold=X["sold"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
    ]:
        assert_array_equal(model.predict(other), model.predict(X))


@pytest.mark.filterwarnings("ignore:y has no value")
def test_masks_and_nan_are_gaps(estimator):
    X, y = sales()
    X, y = X[["size"]].to_numpy(), (y > 3).to_numpy(float)
    hidden = np.arange(len(y)) % 5 == 0
    masked = clone(estimator).fit(
        np.ma.masked_invalid(X), np.ma.array(np.where(hidden, 1e6, y), mask=hidden)
    )
    kept = slice(None) if isinstance(estimator, InfiniteOneClassSVM) else ~hidden
    assert_allclose(scores(masked, X), scores(estimator.fit(X[kept], y[kept]), X), atol=1e-9)


def test_swapped_polars_columns_are_found_by_name():
    X, y = sales()
    X = pl.from_pandas(X)
    model = MultiTaskRidge().fit(X, y)
    assert_array_equal(model.predict(X.select(X.columns[::-1])), model.predict(X))


def test_errors_name_the_column():
    X, y = sales()
    with pytest.raises(ValueError, match="row 0, column `size`: `inf`"):
        MultiTaskRidge().fit(X.assign(size=np.r_[np.inf, np.ones(119)]), y)
    with pytest.raises(ValueError, match="column `tags` holds lists"):
        MultiTaskRidge().fit(X.assign(tags=[[1]] * 120), y)
    with pytest.raises(ValueError, match="`rooms`"):
        MultiTaskRidge(kernel="brownian").fit(X.assign(rooms=-X["rooms"]), y)


@pytest.mark.parametrize("step", ["merge", "sort_values", "shuffle"])
def test_dask_keeps_rows_with_their_targets(step):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(size=(600, 2)), columns=["a", "b"])
    frame = frame.assign(key=random.integers(0, 40, 600), y=np.sin(5 * frame["a"]) + frame["b"])
    rows, keys = dd.from_pandas(frame, 8), dd.from_pandas(pd.DataFrame({"key": range(40)}), 8)
    rows = rows.merge(keys, broadcast=False) if step == "merge" else getattr(rows, step)("key")
    model = MultiTaskRidge(length_scale=0.5, lam=1e-6)
    expected = clone(model).fit(frame[["a", "b"]], frame["y"]).predict(frame[["a", "b"]])
    vvrkhs.dask.fit(model, rows[["a", "b"]], rows["y"])
    assert_allclose(model.predict(frame[["a", "b"]]), expected, atol=1e-7)


def test_dask_sees_gaps_that_a_join_leaves_among_integers():
    left, right = pd.DataFrame({"a": range(60)}), pd.DataFrame({"a": range(40), "y": range(40)})
    rows = dd.from_pandas(left, 3).merge(dd.from_pandas(right, 2), how="left")
    joined, model = left.merge(right, how="left"), MultiTaskRidge(length_scale=20.0, lam=1e-4)
    expected = clone(model).fit(joined[["a"]], joined["y"]).predict(left)
    assert_allclose(
        vvrkhs.dask.fit(model, rows[["a"]], rows["y"]).predict(left), expected, atol=1e-7
    )


def run(script):
    clean = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    subprocess.run([sys.executable, "-c", script], check=True, timeout=200, env=clean)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_loads_and_fits_many_tasks():
    run("""
import os, pickle, numpy as np, vvrkhs
X, y = np.random.rand(20, 2), np.random.rand(20, 400)
fit = lambda: vvrkhs.MultiTaskRidge(length_scale=1.0, lam=0.1, coupling=0.5).fit(X, y)
saved = pickle.dumps(fit())
pickle.loads(saved)
if os.fork() == 0:
    os._exit(int(not np.allclose(pickle.loads(saved).predict(X), fit().predict(X))))
assert os.wait()[1] == 0
""")


def test_a_closed_cluster_leaves_all_threads():
    run("""
from distributed import Client
from vvrkhs._bridge import threads
before = threads()
Client(n_workers=1, host="127.0.0.1", dashboard_address=None).close()
assert threads() == before
""")


def test_long_sums_of_kernels_and_results_of_the_theory_are_usable():
    X = np.linspace(0, 1, 9)[:, None]
    terms = [kernels.Gaussian(1.0 + k) for k in range(40)]
    assert_allclose(sum(terms[1:], terms[0])(X), sum(term(X) for term in terms))
    mercer, bennett = kernels.Mercer(terms[0], X), theory.Bennett(1.0, 0.5)
    assert_array_equal(
        pickle.loads(pickle.dumps(mercer)).eigenfunction(1, X), mercer.eigenfunction(1, X)
    )
    assert pickle.loads(pickle.dumps(bennett)).tail(50, 0.2) == bennett.tail(50, 0.2)
