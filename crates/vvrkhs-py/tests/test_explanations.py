"""Importance, contributions, shapes, outliers and figures."""

import json
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from conftest import table
from numpy.testing import assert_allclose

import vvrkhs

pytestmark = pytest.mark.filterwarnings("ignore:.*(identifier|left out|outside)")


@pytest.fixture(scope="module")
def fitted():
    X, y = table(150)
    towns = np.array(["$a$", "b", "c"])[np.random.default_rng(0).permutation(150) % 3]
    frame = pd.DataFrame({"id": range(150), "wave": X[:, 0], "line": X[:, 1], "town": towns})
    y = pd.Series(y + 2 * (towns == "b"), name="price")
    return vvrkhs.InfiniteQuantileRegressor(monotonic_cst={"line": 1}).fit(frame, y), frame, y


def test_explanations_have_a_place_for_each_column_and_survive_saving(fitted, tmp_path):
    model, frame, _ = fitted
    assert_allclose(model.feature_importances_, [0, 0.32, 0.26, 0.42], atol=0.05)
    parts = model.explain(frame, quantile=0.9)
    assert parts.shape == (150, 5)
    assert_allclose(parts.sum(axis=1), model.predict(frame, 0.9))
    model.save(tmp_path / "m.vvr")
    assert_allclose(vvrkhs.load(tmp_path / "m.vvr").explain(frame, quantile=0.9), parts)
    assert np.all(np.diff(model.effect("line")["effects"]) >= 0)


def test_the_answer_that_is_asked_for_is_explained(fitted):
    model, frame, _ = fitted
    assert_allclose(model.explain(frame).sum(axis=1), model.predict(frame))
    assert_allclose(model.explain(frame, "mean").sum(axis=1), model.predict_mean(frame))
    assert_allclose(model.importance(at=0.9), model.feature_importances_, atol=0.08)
    assert np.all(np.diff(model.effect("line", at=0.9)["effects"]) >= 0)


def test_a_report_is_a_dict_that_prints_as_the_summary(fitted, tmp_path):
    model = fitted[0]
    text = repr(model.report_)
    for part in [
        "every quantile of price",
        "better than a constant",
        "covers",
        "Matters most  town",
    ]:
        assert part in text
    assert text == str(model.report_) == repr(pickle.loads(pickle.dumps(model)).report_)
    model.save(tmp_path / "m.vvr")
    assert repr(vvrkhs.load(tmp_path / "m.vvr").report_) == text
    assert json.loads(json.dumps(model.report_)) == model.report_
    assert model.report_["held_out"]["score"] < model.report_["held_out"]["baseline"]


def test_large_numbers_on_an_axis_have_letters():
    X, y = table(60)
    model = vvrkhs.MultiTaskRidge(kernel="gaussian").fit(X + 2000, 3e6 * y)
    plt.switch_backend("agg")
    ax = vvrkhs.plot.effects(model, 0)
    plt.close()
    assert "2M" in [label.get_text() for label in ax.get_yticklabels()]
    assert not any("k" in label.get_text() for label in ax.get_xticklabels())


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ({"town": 1}, "no order"),
        ({"size": 1}, "no column"),
        ([1], "shape"),
        ([0, 2, 0, 0], "takes"),
    ],
)
def test_wrong_constraints_are_named(fitted, constraints, message):
    with pytest.raises(ValueError, match=message):
        vvrkhs.MultiTaskRidge(monotonic_cst=constraints).fit(*fitted[1:])


def test_each_figure_is_drawn_on_the_axes_given(fitted):
    model, frame, y = fitted
    plt.switch_backend("agg")
    figure, axes = plt.subplots(5)
    vvrkhs.plot.fan(model, frame, y, along="line", ax=axes[0])
    vvrkhs.plot.calibration(model, frame, y, ax=axes[1])
    vvrkhs.plot.effects(model, "wave", ax=axes[2])
    vvrkhs.plot.effects(model, "town", ax=axes[3])
    vvrkhs.plot.importance(model, ax=axes[4])
    figure.canvas.draw()
    plt.close()
    assert all(each.has_data() for each in axes)
    assert (axes[0].get_xlabel(), axes[0].get_ylabel()) == ("line", "price")


def test_fit_predict_finds_the_outliers_among_its_rows():
    X = np.random.default_rng(0).normal(size=(600, 3))
    X[:28] = 9 + X[:28] / 10
    detector = vvrkhs.InfiniteOneClassSVM(nu=0.05)
    assert np.all(detector.fit_predict(X)[:28] == -1)
    detector = vvrkhs.InfiniteOneClassSVM(nu=0).fit(X[28:])
    assert detector.predict(np.vstack([X[28:], [[50, 0, 0]]])).tolist() == [1] * 572 + [-1]
    assert detector.decision_function([[50, 0, 0]]) < 0


def test_a_point_mass_does_not_look_miscalibrated():
    random = np.random.default_rng(0)
    x, y = random.random((800, 1)), random.exponential(size=800) * (random.random(800) < 0.4)
    model = vvrkhs.InfiniteQuantileRegressor().fit(x[:400], y[:400])
    plt.switch_backend("agg")
    nominal, observed = vvrkhs.plot.calibration(model, x[400:], y[400:]).lines[-1].get_data()
    plt.close()
    assert np.abs(observed - nominal).max() < 0.08
