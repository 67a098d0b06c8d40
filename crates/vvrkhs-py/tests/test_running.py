"""Errors, warnings, progress, threads and Ctrl-C."""

import multiprocessing
import signal
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from conftest import table, table_for
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from vvrkhs import (
    InfiniteCostClassifier,
    InfiniteOneClassSVM,
    InfiniteQuantileRegressor,
    MultiTaskRidge,
)
from vvrkhs.kernels import Gaussian

X, y = table(40)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"lam": -1}, "lambda is -1"),
        ({"lam": np.nan}, "lambda has the value nan"),
        ({"rank": 2.5}, "`rank`"),
        ({"route": "fast"}, "`route`.*nystrom"),
        ({"kernel": "rbf"}, "`kernel`.*gaussian"),
        ({"kernel": Gaussian(0), "length_scale": None}, "length scale is 0"),
        ({"length_scale": [1, 2]}, "number of length scales is 2"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"random_state": -1}, "random_state"),
        ({"max_memory": "a lot"}, "max_memory"),
    ],
)
def test_a_bad_parameter_is_named_and_leaves_no_model(estimator, parameters, message):
    X, y = table_for(estimator, 10)
    estimator.fit(X, y)
    with pytest.raises(ValueError, match=message):
        estimator.set_params(**parameters).fit(X, y)
    with pytest.raises(NotFittedError):
        estimator.predict(X)


def test_bad_arguments_are_named():
    model = InfiniteQuantileRegressor(lam=0.1).fit(X, y)
    for level in (0, 1.5, np.nan):
        with pytest.raises(ValueError, match="level"):
            model.predict(X, quantiles=[level])
    with pytest.raises(ValueError, match="size of the result"):
        model.sample(X, 10**15)
    with pytest.raises(ValueError, match="row 0, column `x2`: `inf`"):
        model.predict([[0, 0, np.inf]])
    with pytest.raises(ValueError, match="row 3"):
        model.fit(X, np.where(np.arange(40) == 3, np.inf, y))
    with pytest.raises(ValueError, match=r"nu is -0\.1"):
        InfiniteOneClassSVM(nu=-0.1).fit(X)
    with pytest.raises(TypeError, match="kernel cannot be a function"):
        MultiTaskRidge(kernel=lambda x, z: 1).fit(X, y)
    with pytest.raises(MemoryError, match="budget"):
        MultiTaskRidge(kernel=Gaussian(), lam=1, route="cholesky", max_memory=1e6).fit(*table(3000))


def test_an_unfinished_fit_warns_at_the_callers_line():
    with pytest.warns(ConvergenceWarning, match="out of iterations") as caught:
        InfiniteQuantileRegressor(lam=1e-4, plain=True, max_evaluations=2).fit(X, y)
    assert caught[0].filename == __file__


def test_a_fit_is_silent_unless_asked(capsys):
    MultiTaskRidge().fit(X, y)
    assert capsys.readouterr() == ("", "")
    MultiTaskRidge(verbose=1).fit(X, y)
    assert "converged" in capsys.readouterr().err


class InterruptsOnProgress:
    """A standard error whose first line has another thread send Ctrl-C, which needs the GIL."""

    def __init__(self):
        self.text = ""
        self.sender = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])

    def write(self, text):
        if not self.text:
            self.sender.start()
        self.text += text


@pytest.mark.parametrize(
    "slow",
    [
        MultiTaskRidge(route="conjugate_gradients", lam=1e-14, tol=1e-15),
        InfiniteQuantileRegressor(rank=300, lam=1e-12, tol=1e-12, max_evaluations=10**9),
    ],
)
def test_ctrl_c_ends_a_fit_that_would_take_minutes(slow, monkeypatch):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(sys, "stderr", InterruptsOnProgress())
    with pytest.raises(KeyboardInterrupt):
        slow.set_params(kernel=Gaussian(0.2), plain=True, verbose=1).fit(*table(40_000))
    signal.signal(signal.SIGINT, previous)
    assert not hasattr(slow, "report_")


@pytest.mark.parametrize("method", ["predict", "predict_std", "explain"])
def test_ctrl_c_ends_an_answer_that_would_take_many_minutes(method):
    slow = Gaussian(1.0)
    for scale in range(2, 60):
        slow = slow + Gaussian(scale)
    ask = getattr(MultiTaskRidge(kernel=slow, lam=1e-3).fit(*table(1500)), method)
    expected, rows = ask(X), table(2_000_000)[0]
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ask(rows)
    signal.signal(signal.SIGINT, previous)
    np.testing.assert_equal(ask(X), expected)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_process_can_fit():
    model = MultiTaskRidge().fit(X, y)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(model.fit, (X, y)).get(timeout=120).report_ == model.report_


def test_a_pandas_extension_array_serves_as_the_target():
    x = np.arange(20.0)[:, None]
    labels = pd.Categorical(["a"] * 10 + ["b"] * 10)
    assert list(InfiniteCostClassifier().fit(x, labels).predict([[1.0], [18.0]])) == ["a", "b"]
