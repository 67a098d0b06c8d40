"""The estimators among scikit-learn's tools and its users' data."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import ESTIMATORS, scores, table, table_for
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_outlier_detector
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from vvrkhs import InfiniteCostClassifier, MultiTaskRidge
from vvrkhs.kernels import Gaussian, Linear


@parametrize_with_checks([kind() for kind in ESTIMATORS])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def test_a_search_over_a_pipeline_finds_the_length_scale(estimator):
    X, y = table_for(estimator, 90)
    inliers = lambda model, X, y: np.mean(model.predict(X) == 1)  # noqa: E731
    estimator.set_params(kernel=Gaussian(), length_scale=None)
    if is_outlier_detector(estimator):
        estimator.set_params(plain=True)
    elif hasattr(estimator, "residual_stage"):
        estimator.set_params(residual_stage=False)
    name = f"{type(estimator).__name__.lower()}__kernel__length_scale"
    search = GridSearchCV(
        make_pipeline(StandardScaler(), estimator),
        {name: [0.01, 1.5]},
        scoring=inliers if is_outlier_detector(estimator) else None,
        cv=2,
        error_score="raise",
    )
    assert search.fit(X, y).best_params_ == {name: 1.5}


def test_a_clone_owns_its_composed_kernel():
    original = MultiTaskRidge(kernel=Gaussian(2.0) + 3 * Linear())
    copy = clone(original).set_params(kernel__k1__length_scale=5.0)
    assert (original.kernel.k1.length_scale, copy.kernel.k1.length_scale) == (2.0, 5.0)


def test_a_pickle_keeps_every_bit(estimator):
    X, y = table_for(estimator, 60)
    restored = pickle.loads(pickle.dumps(estimator.fit(X, y)))
    assert_array_equal(scores(restored, X), scores(estimator, X))


def test_every_layout_type_and_frame_gives_the_same_model(estimator):
    X, y = table_for(estimator, 40)
    X = X.astype(np.float16).astype(float)
    expected = scores(clone(estimator).fit(X, y), X)
    unaligned = np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)
    arrays = [
        np.asfortranarray(X),
        np.repeat(X, 2, axis=1)[:, ::2],
        X[::-1].copy()[::-1],
        unaligned,
    ]
    arrays += [X.astype(kind) for kind in (np.float16, np.float32, np.longdouble, ">f8")]
    for array in arrays:
        assert_array_equal(scores(estimator.fit(array, y), array), expected)
    for library in (pd, pl):
        frame = library.DataFrame(dict(zip("abc", X.T, strict=True)))
        assert_array_equal(scores(estimator.fit(frame, library.Series(y)), frame), expected)
        assert estimator.feature_names_in_.tolist() == ["a", "b", "c"]
        with pytest.raises(ValueError, match=r"missing:\n- b|no column named `b`"):
            estimator.predict(frame[["a", "c"]])


def test_a_ridge_is_scored_on_the_targets_that_were_observed():
    X, y = table(80)
    Y = np.column_stack([y, -y])
    Y[::2, 1] = np.nan
    model = MultiTaskRidge().fit(X, pd.DataFrame(Y).astype("Float64"))
    unexplained = np.nanmean((model.predict(X) - Y) ** 2, axis=0) / np.nanvar(Y, axis=0)
    assert_allclose(model.score(X, Y), 1 - unexplained.mean())
    assert_allclose(model.predict(X)[::2, 1], -y[::2], atol=0.6)


def test_three_classes_go_through_one_against_the_rest():
    X, _ = table(90)
    y = np.digitize(X[:, 0], [-0.7, 0.7])
    classifier = InfiniteCostClassifier(length_scale=1.0, lam=1e-3)
    assert OneVsRestClassifier(classifier).fit(X, y).score(X, y) > 0.9
