"""Time, kinds of weights, and far rows."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import vvrkhs
import vvrkhs.dask


def visits(days):
    dates = pd.date_range("2024-01-01", periods=days)
    noise = np.random.default_rng(0).normal(size=days)
    return pd.DataFrame({"day": dates}), pd.Series(20 + 8 * (dates.day_of_week >= 5) + noise)


def test_a_time_column_is_validated_forward_and_kept(tmp_path):
    X, y = visits(140)
    model = vvrkhs.InfiniteQuantileRegressor(time="day").fit(X[:126], y[:126])
    assert model.report_["held_out"]["forward"]
    assert "note" not in model.report_
    assert np.abs(model.predict(X[126:]) - y[126:]).mean() < 1.3

    model.save(tmp_path / "visits.vvr")
    for copy in vvrkhs.load(tmp_path / "visits.vvr"), pickle.loads(pickle.dumps(model)):
        assert copy.time == "day"
        np.testing.assert_array_equal(copy.predict(X[126:]), model.predict(X[126:]))


def test_dates_without_time_are_noted():
    assert "validated at random" in vvrkhs.MultiTaskRidge().fit(*visits(40)).report_["note"]


def test_time_and_the_kind_of_weights_reach_dask():
    X, y = visits(60)
    weights = np.arange(1.0, 61.0)
    settings = {"time": "day", "weight_kind": "survey"}
    local = vvrkhs.MultiTaskRidge(**settings).fit(X, y, weights)
    parts = dd.from_pandas(X, npartitions=3), dd.from_pandas(y, npartitions=3)
    spread = vvrkhs.dask.fit(vvrkhs.MultiTaskRidge(**settings), *parts, weights)
    assert spread.report_["validation"] == {"forward": 5}
    np.testing.assert_allclose(spread.predict(X), local.predict(X))
    assert not np.allclose(
        vvrkhs.MultiTaskRidge(time="day").fit(X, y, weights).predict(X), local.predict(X)
    )


def test_an_array_names_its_time_by_place():
    X, y = np.c_[np.ones(30), np.arange(30.0)], np.arange(30.0) ** 1.1
    assert "forward" in vvrkhs.MultiTaskRidge(time=1).fit(X, y).report_["validation"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"time": "week"}, "week"), ({"time": 3}, "time is 3"), ({"weight_kind": "x"}, "survey")],
)
def test_wrong_settings_are_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        vvrkhs.MultiTaskRidge(**settings).fit(*visits(20))


def test_far_rows_are_counted():
    X = np.linspace(0, 1, 30)[:, None]
    model = vvrkhs.MultiTaskRidge().fit(X, X[:, 0] ** 2)
    with pytest.warns(UserWarning, match="2 rows lie far outside"):
        model.predict([[0.5], [1.1], [2.0], [-3.0]])
