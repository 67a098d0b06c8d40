import dask.array as da
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import vvrkhs
import vvrkhs.dask
from vvrkhs import SurvivalRegressor

RANDOM = np.random.default_rng(0)
X = RANDOM.random((300, 2))
LIFE, LOST = np.exp(2 * X[:, 0]) * RANDOM.weibull(2, 300), RANDOM.uniform(1, 8, 300)
TIME, EVENT = np.minimum(LIFE, LOST), LIFE <= LOST
AT = [1.0, 3.0]


@pytest.fixture(scope="module")
def model():
    return SurvivalRegressor().fit(X, TIME, event=EVENT)


def test_answers_follow_the_truth_and_stop_with_the_follow_up(model):
    truth = np.exp(-((AT / np.exp(2 * X[:, :1])) ** 2))
    assert np.abs(model.predict_survival(X, AT) - truth).mean() < 0.05
    assert np.isnan(model.predict_survival(X, 2 * model.follow_up_)).all()
    medians = model.predict_quantiles(X[X[:, 0] < 0.5])
    assert model.predict_survival(X[X[:, 0] < 0.5][:1], medians[0]) == pytest.approx(0.5)
    assert (model.predict(X, lasted=TIME) >= TIME).all()
    assert model.predict_hazard(X, AT).shape == (300, 2)
    np.testing.assert_allclose(
        model.explain(X[:5], time=3).sum(axis=1), model.predict_survival(X[:5], 3), atol=1e-9
    )
    score = model.evaluate(X, TIME, event=EVENT)
    assert score["brier"] < 0.8 * score["kaplan_meier"]
    assert model.report_["held_out"]["concordance"] > 0.65


def test_events_are_read_as_people_code_them(model):
    structured = np.array(list(zip(EVENT, TIME, strict=True)), [("died", "?"), ("days", "f8")])
    fits = [
        SurvivalRegressor().fit(X, structured),
        SurvivalRegressor().fit(X, TIME, event=pd.Series(np.where(EVENT, "Yes", "no"))),
        SurvivalRegressor(event_label=2).fit(X, TIME, event=EVENT + 1.0),
    ]
    for fit in fits:
        np.testing.assert_array_equal(fit.predict_survival(X, AT), model.predict_survival(X, AT))
    assert cross_val_score(clone(model), X, structured, cv=2).min() > 0.65


@pytest.mark.parametrize(
    ("time", "event", "message"),
    [
        (TIME, EVENT + 1, "event_label"),
        (TIME, 0 * EVENT, "number of events is 0"),
        (np.r_[TIME[:-1], -1], EVENT, "row 299"),
        (TIME, None, "pass event="),
        (TIME, EVENT[1:], "299 rows"),
    ],
)
def test_wrong_outcomes_are_named(time, event, message):
    with pytest.raises(ValueError, match=message):
        SurvivalRegressor().fit(X, time, event=event)


def test_files_and_dask_give_the_same_model(tmp_path):
    outcome = {"event": EVENT, "entry": TIME * (X[:, 1] > 0.8) / 2}
    model = SurvivalRegressor(n_jobs=1).fit(X, TIME, **outcome)
    model.save(tmp_path / "model.vvr")
    lazy = {name: da.from_array(values, 70) for name, values in outcome.items()}
    rows = da.from_array(X, 100)
    sharded = vvrkhs.dask.fit(clone(model), rows, da.from_array(TIME, 90), **lazy)
    for other in (vvrkhs.load(tmp_path / "model.vvr"), sharded):
        assert other.score(X, TIME, **outcome) == model.score(X, TIME, **outcome)
    answers = vvrkhs.dask.predict(sharded, rows, method="predict_survival", times=AT)
    np.testing.assert_allclose(answers.compute(), model.predict_survival(X, AT), atol=1e-6)
