"""Fits on partitions, against the same fit in one process."""

import logging
from contextlib import contextmanager

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from conftest import scores, table, table_for
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import vvrkhs
from vvrkhs import InfiniteCostClassifier, InfiniteQuantileRegressor, MultiTaskRidge

# More than the sample that is gathered for tuning, so that the fit has to pass over the partitions.
ROWS = 52_000
UNEVEN = (0, 7, 30_000, 0, 0, 21_993, 0)
X_NEW, _ = table(50, seed=1)
CENTRES = {"kernel": "gaussian", "length_scale": 1.5, "lam": 1e-3, "centres": X_NEW[:12]}


@pytest.fixture(scope="module")
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client


@contextmanager
def passes(after_each=lambda count: None):
    """Collects the bytes sent and received in each pass."""
    log, seen, handler = logging.getLogger("vvrkhs.dask"), [], logging.Handler()
    handler.emit = lambda record: (seen.append(record.args), after_each(len(seen)))
    log.setLevel(logging.DEBUG)
    log.addHandler(handler)
    try:
        yield seen
    finally:
        log.removeHandler(handler)


def quick(estimator):
    coarse = {"anchors": 8, "tol": 1e-3, "cross_calibrate": False}
    known = estimator.get_params()
    return estimator.set_params(**CENTRES, **{k: v for k, v in coarse.items() if k in known})


def test_a_cluster_gives_the_model_of_one_process(estimator, client):
    X, y = table_for(quick(estimator), ROWS)
    weights = np.random.default_rng(0).uniform(0.5, 2, ROWS)
    expected = scores(clone(estimator).fit(X, y, weights), X_NEW)
    with passes() as seen:
        vvrkhs.dask.fit(estimator, da.from_array(X, (UNEVEN, 2)), da.from_array(y, 20_000), weights)
    assert len(seen) > 2
    assert_allclose(scores(estimator, X_NEW), expected, atol=1e-3)


def test_a_pass_moves_as_much_for_many_partitions_as_for_few(client):
    def last_pass(rows, partitions):
        X, y = table(rows)
        with passes() as seen:
            vvrkhs.dask.fit(MultiTaskRidge(**CENTRES), da.from_array(X, (rows // partitions, 3)), y)
        return sum(seen[-1])

    assert_allclose(last_pass(4 * ROWS, 8), last_pass(ROWS, 2), rtol=0.05)


def test_a_fit_survives_the_loss_of_a_worker(client):
    (X, y), model = table(ROWS), quick(InfiniteQuantileRegressor())
    expected = clone(model).fit(X, y).predict(X_NEW)
    before = set(client.nthreads())

    def lose_one(count):
        if count == 5:
            client.restart_workers([min(before)])

    with passes(lose_one) as seen:
        vvrkhs.dask.fit(model, da.from_array(X, (ROWS // 4, 3)), y)
    assert len(seen) > 5
    assert len(before - set(client.nthreads())) == 1
    assert_allclose(model.predict(X_NEW), expected, atol=1e-3)


def test_frames_with_empty_partitions_on_the_local_scheduler(tmp_path):
    X, y = table(300)
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(y=np.where(y > 0, "up", "down"))
    frame = frame.assign(row=range(300))
    lazy = dd.from_pandas(frame, npartitions=6).query("row < 50 or row >= 150")
    frame, inputs = lazy.compute(), ["a", "b", "c"]
    expected = InfiniteCostClassifier(**CENTRES).fit(frame[inputs], frame["y"])
    model = vvrkhs.dask.fit(InfiniteCostClassifier(**CENTRES), lazy[inputs], lazy["y"])
    assert model.feature_names_in_.tolist() == inputs
    model.save(tmp_path / "model")
    loaded = vvrkhs.load(tmp_path / "model")
    assert_array_equal(
        vvrkhs.dask.predict(loaded, lazy[inputs]).compute(), expected.predict(frame[inputs])
    )
    probabilities = vvrkhs.dask.predict(model, lazy[inputs], "predict_proba").compute()
    assert_allclose(probabilities, expected.predict_proba(frame[inputs]))


def test_parquet_files_with_gaps_on_a_cluster(client, tmp_path):
    X, y = table(200)
    frame = pd.DataFrame(np.tile(X, 3)).add_prefix("x").assign(y=pd.array(y, "Float64"))
    frame.loc[150:, "y"] = pd.NA
    dd.from_pandas(frame, npartitions=5).to_parquet(tmp_path)
    lazy, inputs = dd.read_parquet(tmp_path), ["x0", "x1", "x2"]
    expected = MultiTaskRidge(**CENTRES).fit(X[:150], y[:150]).predict(X)
    model = vvrkhs.dask.fit(MultiTaskRidge(**CENTRES), lazy[inputs], lazy["y"])
    assert_allclose(vvrkhs.dask.predict(model, lazy[inputs]).compute(), expected, atol=1e-9)


def test_tasks_groups_and_tuning_on_the_local_scheduler():
    X, y = table(120)
    extras = {"tasks": np.repeat(["p", "q"], 60), "groups": np.arange(120) // 7 * 3}
    expected = MultiTaskRidge(rank=20).fit(X, y, **extras).predict(X_NEW)
    model = vvrkhs.dask.fit(MultiTaskRidge(rank=20), da.from_array(X, (25, 3)), y, **extras)
    assert_allclose(model.predict(X_NEW), expected, atol=1e-6)


def test_predictions_are_lazy_and_keep_their_shape(client):
    model = InfiniteQuantileRegressor(**CENTRES).fit(*table(100))
    bands = vvrkhs.dask.predict(model, da.from_array(X_NEW, ((20, 0, 30), 1)), quantiles=[0.1, 0.9])
    assert bands.shape == (50, 2)
    assert_allclose(bands.compute(), model.predict(X_NEW, [0.1, 0.9]))


def test_errors_name_the_row_in_the_whole_table():
    X, y = table(100)
    X[77, 1] = np.inf
    with pytest.raises(ValueError, match="row 77, column `x1`"):
        vvrkhs.dask.fit(MultiTaskRidge(), da.from_array(X, (30, 3)), y)
    with pytest.raises(ValueError, match="y has 99 rows"):
        vvrkhs.dask.fit(MultiTaskRidge(), da.from_array(X), y[1:])
    with pytest.raises(ValueError, match="no rows"):
        vvrkhs.dask.fit(MultiTaskRidge(), da.from_array(X[:0]), y[:0])


@pytest.mark.parametrize("step", ["merge", "shuffle"])
def test_answers_line_up_with_a_frame_that_was_shuffled(step):
    X, y = table(600)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    model, levels = InfiniteQuantileRegressor(**CENTRES).fit(frame, y), [0.1, 0.9]
    rows = dd.from_pandas(frame.assign(key=np.arange(600) % 41), 8)
    keys = dd.from_pandas(pd.DataFrame({"key": range(41), "more": 0}), 8)
    rows = rows.merge(keys, broadcast=False) if step == "merge" else rows.shuffle("key")
    bands = vvrkhs.dask.predict(model, rows[["c", "b", "a"]], quantiles=levels)
    found = rows.assign(median=vvrkhs.dask.predict(model, rows), high=bands["0.9"]).compute()
    expected = model.predict(found[["a", "b", "c"]], [0.5, 0.9])
    assert_allclose(found[["median", "high"]], expected)


def test_each_partition_has_draws_of_its_own():
    model, same = InfiniteQuantileRegressor(**CENTRES).fit(*table(100)), np.zeros((20, 3))
    for X in (da.from_array(same, (10, 3)), dd.from_pandas(pd.DataFrame(same), 2)):
        first, again = (
            np.asarray(vvrkhs.dask.predict(model, X, "sample", n_samples=3, random_state=1))
            for _ in range(2)
        )
        assert_array_equal(first, again)
        assert len(np.unique(first)) == first.size


def test_tasks_are_cut_as_the_rows_are():
    (X, y), tasks = table(60), np.tile(["p", "q", "q"], 20)
    model = MultiTaskRidge(**CENTRES).fit(X, y + (tasks == "p"), tasks=tasks)
    array, frame = da.from_array(X, (25, 3)), dd.from_pandas(pd.DataFrame(X).assign(t=tasks), 4)
    for rows in (array, frame[[0, 1, 2]]):
        for given in (tasks, da.from_array(tasks, 7), frame["t"]):
            found = vvrkhs.dask.predict(model, rows, tasks=given).compute()
            assert_allclose(found, model.predict(X, tasks=tasks))


def test_partitions_have_their_exposure(client):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"age": random.uniform(0, 1, 600), "years": random.uniform(0.2, 3, 600)})
    y = pd.Series(random.poisson(X["years"] * np.exp(X["age"])), name="claims")
    parts = dd.from_pandas(X.assign(claims=y), npartitions=3)
    for kind in (MultiTaskRidge, InfiniteQuantileRegressor):
        estimator = kind(exposure="years")
        spread = vvrkhs.dask.fit(clone(estimator), parts[["age", "years"]], parts["claims"])
        assert_allclose(spread.predict(X), estimator.fit(X, y).predict(X), rtol=1e-3)
