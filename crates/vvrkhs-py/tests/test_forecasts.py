"""The local clock, the rows of a forecast, and totals over rows."""

import pickle

import numpy as np
import pandas as pd
import pytest

from vvrkhs import InfiniteQuantileRegressor, MultiTaskRidge


@pytest.mark.parametrize("as_text", [False, True])
def test_a_rush_hour_follows_the_local_clock_into_summer_time(as_text):
    times = pd.Series(pd.date_range("2024-03-12", "2024-04-03", freq="h", tz="Europe/Berlin"))
    truth = 10.0 * (times.dt.hour == 8)
    y = truth + np.random.default_rng(0).normal(0, 0.3, len(times))
    X, past = pd.DataFrame({"t": times.astype(str) if as_text else times}), times < "2024-03-30"
    model = pickle.loads(pickle.dumps(MultiTaskRidge(time="t").fit(X[past], y[past])))
    assert np.abs(model.predict(X[~past]) - truth[~past]).max() < 1
    for other in (times.dt.tz_convert("UTC"), times.dt.tz_localize(None)):
        same = model.predict(pd.DataFrame({"t": other[past]}))
        np.testing.assert_array_equal(same, model.predict(X[past]))


def test_a_panel_of_working_days_is_forecast_and_summed():
    days = pd.bdate_range("2024-01-01", periods=60)
    X = pd.DataFrame({"day": days.repeat(2), "shop": ["small", "large"] * 60})
    y = np.tile([10, 100], 60) * np.random.default_rng(0).lognormal(0, 0.05, 120)
    model = InfiniteQuantileRegressor(time="day").fit(X, y, groups=X.shop)
    future = model.future(6)
    assert future.shop.tolist() == ["large"] * 6 + ["small"] * 6
    assert future.day[:6].tolist() == pd.bdate_range("2024-03-25", periods=6).tolist()

    low, middle, high = model.predict_total(future, [0.05, 0.5, 0.95])
    assert low < middle < high and abs(middle - 660) < 25
    np.testing.assert_allclose(model.predict_total(future, by="shop"), [600, 60], rtol=0.04)
    assert model.predict_total(future, [0.1, 0.9], by=future.day).shape == (6, 2)
    with pytest.raises(ValueError, match="no column of X"):
        model.predict_total(future, by="town")


def test_a_forecast_names_the_inputs_that_it_lacks():
    X = pd.DataFrame({"t": np.arange(30.0), "price": np.random.default_rng(0).random(30)})
    with pytest.raises(ValueError, match="also reads `price`"):
        MultiTaskRidge(time="t").fit(X, X.price).future(3)


def test_days_of_no_sales_and_a_constant_column_are_part_of_the_future():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=100), "country": "DE"})
    y = np.random.default_rng(0).poisson(0.15, 100)
    future = InfiniteQuantileRegressor(time="day").fit(X, y).future(3)
    assert future.day.tolist() == pd.date_range("2024-04-10", periods=3).tolist()
    assert future.country.tolist() == ["DE"] * 3


def test_numbered_series_come_back_with_their_numbers_or_not_at_all():
    X = pd.DataFrame({"week": np.arange(20).repeat(2), "shop": [7, 4103] * 20})
    y = X.shop % 5 + np.random.default_rng(0).normal(0, 0.1, 40)
    future = MultiTaskRidge(time="week").fit(X, y).future(1)
    pd.testing.assert_frame_equal(future, pd.DataFrame({"week": [20, 20], "shop": [7, 4103]}))
    with pytest.raises(ValueError, match="`shop` names the series with more digits"):
        MultiTaskRidge(time="week").fit(X.assign(shop=X.shop + 2**60), y).future(1)
