"""What 0.2.0 pickled answers as it did, also once today's code has pickled or saved it again."""

import json
import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

import vvrkhs

SAVED = Path(__file__).parent / "saved"
# The training inputs lie between 0 and 4, so the last two rows are far outside them.
X = np.array([[0.3, 1.1], [1.7, 3.6], [2.5, 0.2], [3.9, 2.0], [6.0, -1.5], [-40.0, 90.0]])
FRAME = pd.DataFrame(
    {
        "a": [0.3, np.nan, 2.5, 3.9, 6.0, -40.0],
        "colour": ["red", "blue", None, "green", "never seen", "red"],
        "day": pd.to_datetime(
            ["2020-01-15", "2020-03-02", "2020-04-19", None, "2020-09-30", "2031-01-01"]
        ),
    }
)
TASKS = [0, 3, 5, 1, 2, 0]

Questions = dict[str, Callable[[], Any]]


def ridge_questions(model: Any, x: Any) -> Questions:
    return {
        "predict": lambda: model.predict(x),
        "tasks": lambda: model.predict(x, tasks=TASKS),
        "std": lambda: model.predict_std(x),
        "covariance": lambda: model.predict_cov(x[3:5]),
        "covariance with noise": lambda: model.predict_cov(x[:2], noise=True),
        "draws": lambda: model.sample(x[:2], n_samples=2, random_state=5),
        "correlations": lambda: model.task_correlations_,
    }


def quantile_questions(model: Any, x: Any) -> Questions:
    # Zero is a point mass in some of the models.
    y = np.array([0.0, 0.4, -0.7, 2.0, 1.0, 30.0])
    return {
        "quantiles": lambda: model.predict(x, quantiles=[0.05, 0.3, 0.5, 0.9]),
        "tails": lambda: model.predict(x, quantiles=[1e-4, 0.01, 0.9999]),
        "interval": lambda: model.predict_interval(x, 0.8),
        "mean": lambda: model.predict_mean(x),
        "cdf": lambda: model.cdf(x, y),
        "joint cdf": lambda: model.cdf(x, np.c_[y, -y]),
        "crps": lambda: model.crps(x, y),
        "total": lambda: model.predict_total(x, quantiles=[0.1, 0.8]),
        "draws": lambda: model.sample(x, n_samples=2, random_state=5),
        "raw": lambda: model.predict_raw(x, [0.2, 0.7]),
    }


def class_questions(model: Any, x: Any) -> Questions:
    return {
        "labels": lambda: model.predict(x),
        "probabilities": lambda: model.predict_proba(x),
        "decision function": lambda: model.decision_function(x),
        "raw": lambda: model.predict_raw(x, [-0.8, 0.0, 0.5]),
        "decisions": lambda: model.predict(x, theta=0.6),
        "sets": lambda: model.predict_set(x, 0.9),
        "theta": lambda: model.theta_for_sensitivity(0.9),
    }


def level_set_questions(model: Any, x: Any) -> Questions:
    return {
        "outliers": lambda: model.predict(x),
        "levels": lambda: model.predict_level(x),
        "scores": lambda: model.score_samples(x),
        "decision function": lambda: model.decision_function(x),
        "raw": lambda: model.predict_raw(x, [0.1, 0.6]),
    }


def expectile_questions(model: Any, x: Any) -> Questions:
    return {
        "expectiles": lambda: model.predict(x, expectiles=[0.01, 0.5, 0.9]),
        "raw": lambda: model.predict_raw(x, [0.2, 0.7]),
    }


def curve_questions(model: Any, x: Any) -> Questions:
    return {"curve": lambda: model.predict(x, theta=[0.25, 0.8])}


QUESTIONS = {
    vvrkhs.MultiTaskRidge: ridge_questions,
    vvrkhs.InfiniteQuantileRegressor: quantile_questions,
    vvrkhs.InfiniteCostClassifier: class_questions,
    vvrkhs.InfiniteOneClassSVM: level_set_questions,
    vvrkhs.InfiniteExpectileRegressor: expectile_questions,
    vvrkhs.CurveRegressor: curve_questions,
    vvrkhs.InfiniteTaskRegressor: curve_questions,
}


def questions(name: str, model: Any) -> Questions:
    """All that one might ask of this kind of model. 0.2.0 answered those that suit this one."""
    x = FRAME if "frame" in name else X
    if "time" in name:
        x = FRAME.fillna({"day": pd.Timestamp("2020-05-25")})
    return QUESTIONS[type(model)](model, x) | {
        "explain": lambda: model.explain(x[3:5]),
        "importances": lambda: model.feature_importances_,
    }


def settings(model: Any) -> dict[str, str]:
    return {name: repr(value) for name, value in clone(model).get_params(deep=False).items()}


def copies(path: Path) -> Iterator[tuple[str, Any]]:
    model = pickle.loads(path.read_bytes())
    yield "as it was pickled", model
    yield "pickled again", pickle.loads(pickle.dumps(model))
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.vvr"))
        yield "saved and loaded", vvrkhs.load(Path(folder, "model.vvr"))


def check(answer: Any, then: Any, what: str) -> None:
    if np.asarray(answer).dtype.kind == "f":
        np.testing.assert_allclose(answer, then, rtol=1e-9, atol=1e-9, err_msg=what)
    else:
        assert np.asarray(answer).tolist() == then, what


def main() -> None:
    for name, answers in json.loads((SAVED / "answers.json").read_text()).items():
        for route, model in copies(SAVED / f"{name}.pickle"):
            ask = questions(name, model)
            for question, then in answers.items():
                check(ask[question](), then, f"{name}, {route}: {question}")

    unfitted = pickle.loads((SAVED / "unfitted.pickle").read_bytes())
    stated = json.loads((SAVED / "unfitted.json").read_text())
    x = np.random.default_rng(0).uniform(0, 4, (30, 2))
    for model, then in zip(unfitted, stated, strict=True):
        assert then.items() <= settings(model).items(), type(model)
        if isinstance(model, vvrkhs.CurveRegressor):
            assert len(model.fit(x, np.sin(x)).predict(X)) == len(X)
        elif not isinstance(model, vvrkhs.InfiniteTaskRegressor):
            assert len(model.fit(x, (x[:, 0] > 2).astype(int)).predict(X)) == len(X)


if __name__ != "program":
    with warnings.catch_warnings():
        # Far rows, gaps and unseen categories are asked about on purpose.
        warnings.simplefilter("ignore", UserWarning)
        main()
