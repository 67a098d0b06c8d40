"""What 0.1.0 pickled, and its seeded draws, answer as they did."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone

import vvrkhs

HERE = Path(__file__).parent
SAVED = HERE / "saved"
FRAME = pd.read_csv(HERE / "new.csv")
X = FRAME.to_numpy()


def ask():
    old = {path.stem: pickle.loads(path.read_bytes()) for path in SAVED.glob("*.pickle")}
    ridge, quantiles, classifier = old["ridge"], old["quantiles"], old["classifier"]
    answers = {
        "ridge": ridge.predict(FRAME),
        "ridge std": ridge.predict_std(FRAME),
        "ridge names": ridge.feature_names_in_,
        "ridge correlations": ridge.task_correlations_,
        "tasks": old["tasks"].predict(X, tasks=[3, 7, 7, 3, 3, 7, 3]),
        "updated": old["updatable"].partial_fit(X, X[:, 0] / 4).predict(X),
        "quantiles": quantiles.predict_interval(X, 0.8),
        "draws": quantiles.sample(X, n_samples=3, random_state=5),
        "bound": clone(quantiles).lower_bound,
        "plain": old["plain"].predict(X, quantiles=[0.3, 0.7]),
        "plain anchors": old["plain"].anchors_.points,
        "labels": classifier.predict(FRAME),
        "probabilities": classifier.predict_proba(FRAME),
        "theta": classifier.theta_for_sensitivity(0.9),
        "outliers": old["sets"].predict(X),
        "margins": old["sets"].decision_function(X),
        "loaded": old["loaded"].predict_proba(pd.read_csv(HERE.parent / "0.1.0/new.csv")),
        "refitted": clone(old["unfitted"]).fit(X, np.sin(X)).predict(X[:2]).shape,
        "scalar": old["scalar"](X[:3]),
        "operator": old["operator"](X[:2]),
        "learned": old["learned"](X[:2]),
    }
    return {name: np.asarray(answer).tolist() for name, answer in answers.items()}


if __name__ != "program":
    then = json.loads((SAVED / "pickles.json").read_text())
    for name, answer in ask().items():
        if np.asarray(answer).dtype.kind == "f":
            np.testing.assert_allclose(answer, then[name], rtol=1e-9, atol=1e-9, err_msg=name)
        else:
            assert answer == then[name], name

    draws = vvrkhs.load(SAVED / "skewed.vvr").sample(FRAME, n_samples=4, random_state=7)
    then = json.loads((SAVED / "draws.json").read_text())
    np.testing.assert_allclose(draws.ravel(), then, rtol=1e-9)
