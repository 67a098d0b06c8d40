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


def test_an_exposure_is_named_or_placed_and_saved(tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"years": random.uniform(0.2, 3, 600), "age": random.uniform(0, 1, 600)})
    y = random.poisson(X["years"] * np.exp(X["age"]))
    new = pd.DataFrame({"years": [1.0, 40.0], "age": 0.5})
    ridge = vvrkhs.MultiTaskRidge(exposure=0).fit(X.to_numpy(), y)
    vvrkhs.InfiniteQuantileRegressor(exposure="years").fit(X, y).save(tmp_path / "m.vvr")
    loaded = vvrkhs.load(tmp_path / "m.vvr")
    assert loaded.exposure == "years"
    for means in (ridge.predict(new.to_numpy()), loaded.predict_mean(new)):
        assert means == pytest.approx(new["years"] * np.exp(0.5), rel=0.12)
    factors = loaded.effect("age")["factors"]
    assert factors[-1] / factors[0] == pytest.approx(np.e, rel=0.3)


def test_calibration_takes_a_column_and_a_label_that_training_lacked():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.uniform(0, 3, 800), "site": random.choice(["a", "b"], 800)})
    y = np.array(["low", "middle", "high"], dtype=object)[X["x"].astype(int)]
    model = vvrkhs.InfiniteCostClassifier().fit(X[:400], y[:400])
    accuracy = model.score(X[401:], y[401:])
    y[400] = "other"
    with pytest.warns(UserWarning, match="counted 1 row as missed"):
        assert model.score(X[400:], y[400:]) == pytest.approx(accuracy * 399 / 400)
    with pytest.warns(UserWarning, match="counted 1 row as missed"):
        model.calibrate(X[400:], y[400:], by="site")
    assert model.predict_set(X[:50]).sum() == 50
    with pytest.raises(ValueError, match="with one of the values"):
        model.predict_set(X[:50], 0.997)
