"""The tuned peers of `cargo xtask reproduce`."""

import multiprocessing
from functools import partial
from itertools import product

import lightgbm
import numpy as np
from joblib import Parallel, delayed
from quantile_forest import RandomForestQuantileRegressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from exchange import THREADS, Array, Problem

LEVELS = np.arange(1, 20) / 20
THETAS = np.arange(-9, 10) / 10


def boosting_settings(level: float) -> dict[str, object]:
    return {
        "objective": "quantile",
        "alpha": level,
        "learning_rate": 0.08,
        "num_leaves": 31,
        "num_threads": 1,
        "force_col_wise": True,
        "verbose": -1,
    }


def boost_levels(problem: Problem, levels: Array) -> list[str]:
    """Stop early on a fifth of the rows, then refit on all. The rows are binned only once."""
    x, y = problem.x, problem.y[:, 0]
    x_search, x_held, y_search, y_held = train_test_split(x, y, test_size=0.2, random_state=0)
    search, whole = lightgbm.Dataset(x_search, y_search), lightgbm.Dataset(x, y)
    held = search.create_valid(x_held, y_held)
    models = []
    for level in levels:
        settings = boosting_settings(level)
        stop = lightgbm.early_stopping(30, verbose=False)
        found = lightgbm.train(
            settings, search, 3000, [held], callbacks=[stop], keep_training_booster=True
        )
        model = lightgbm.train(settings, whole, found.best_iteration, keep_training_booster=True)
        models.append(model.model_to_string())
    return models


def lightgbm_tuned(problem: Problem) -> Array:
    # One thread a worker: LightGBM's own threads stall badly when anything else takes a core.
    shares = [LEVELS[worker::THREADS] for worker in range(THREADS)]
    with problem.timed("fit"), multiprocessing.get_context("fork").Pool(THREADS) as pool:
        models = pool.map(partial(boost_levels, problem), shares)
    columns = [
        lightgbm.Booster(model_str=model).predict(problem.x_test, num_threads=1)
        for share in models
        for model in share
    ]
    return np.sort(np.column_stack(columns), axis=1)


def pinball(y: Array, quantiles: Array) -> float:
    residuals = y[:, None] - quantiles
    return float(np.maximum(LEVELS * residuals, (LEVELS - 1) * residuals).mean())


def quantile_forest(problem: Problem) -> Array:
    """Grow the leaves until the out-of-bag loss, on at most 5,000 rows, stops falling."""
    x, y = problem.x, problem.y[:, 0]
    scored = np.arange(min(len(y), 5000))
    best_loss = np.inf
    with problem.timed("fit"):
        for leaf in (1, 2, 5, 10, 20, 50):
            forest = RandomForestQuantileRegressor(
                200, min_samples_leaf=leaf, max_samples_leaf=None, n_jobs=THREADS, random_state=0
            ).fit(x, y)
            out_of_bag = forest.predict(x[scored], list(LEVELS), oob_score=True, indices=scored)
            loss = pinball(y[scored], out_of_bag)
            if loss >= best_loss:
                break
            best, best_loss = forest, loss
    problem.figures["leaf_size"] = best.min_samples_leaf
    return best.predict(problem.x_test, list(LEVELS))


def standardised_inputs(problem: Problem) -> tuple[Array, Array]:
    scaler = StandardScaler().fit(problem.x)
    return scaler.transform(problem.x), scaler.transform(problem.x_test)


def ridge_errors(x: Array, y: Array, gamma: float, alphas: Array) -> Array:
    """Five-fold squared error of each alpha; the folds share one Gram matrix."""
    gram = rbf_kernel(x, gamma=gamma)
    errors = np.zeros(len(alphas))
    for train, held in KFold(5, shuffle=True, random_state=0).split(x):
        square, cross = gram[np.ix_(train, train)], gram[np.ix_(held, train)]
        for index, alpha in enumerate(alphas):
            model = KernelRidge(alpha, kernel="precomputed").fit(square, y[train])
            errors[index] += np.square(model.predict(cross) - y[held]).sum()
    return errors


def kernel_ridge_grid(problem: Problem) -> Array:
    x, x_test = standardised_inputs(problem)
    scaler = StandardScaler().fit(problem.y)
    y = scaler.transform(problem.y)
    gammas, alphas = np.logspace(-3, 1, 5) / x.shape[1], np.logspace(-6, 2, 9)
    with problem.timed("fit"), threadpool_limits(1):
        errors = np.array(
            Parallel(THREADS, prefer="threads")(
                delayed(ridge_errors)(x, y, gamma, alphas) for gamma in gammas
            )
        )
        row, column = np.unravel_index(errors.argmin(), errors.shape)
        model = KernelRidge(alphas[column], kernel="rbf", gamma=gammas[row]).fit(x, y)
    problem.figures |= {"gamma": model.gamma, "alpha": model.alpha}
    return scaler.inverse_transform(model.predict(x_test))


def cost_svm(theta: float, c: float, gamma: float) -> SVC:
    """At theta = 0 this is the ordinary SVM."""
    return SVC(C=c, gamma=gamma, class_weight={1: 1 + theta, 0: 1 - theta})


def svm_scores(x: Array, y: Array, c: float, gamma: float) -> tuple[float, float]:
    """Three-fold cost over three thetas, and the Brier score after Platt scaling."""
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    margins = {
        theta: cross_val_predict(
            cost_svm(theta, c, gamma), x, y, cv=folds, method="decision_function"
        )
        for theta in (-0.6, 0.0, 0.6)
    }
    cost = sum(
        np.where(y == 1, (1 + theta) * (margin <= 0), (1 - theta) * (margin > 0)).mean()
        for theta, margin in margins.items()
    )
    margin = margins[0.0][:, None]
    probability = LogisticRegression(C=1e6).fit(margin, y).predict_proba(margin)[:, 1]
    return cost, np.square(probability - y).mean()


def svm_grid(problem: Problem) -> Array:
    """The labels of 19 weighted SVMs, then a Platt-scaled SVM's probability. Each is tuned."""
    x, x_test = standardised_inputs(problem)
    y = problem.y[:, 0].astype(int)
    grid = list(product((0.1, 1, 10, 100), np.array([0.1, 0.3, 1, 3, 10, 30]) / x.shape[1]))
    parallel = Parallel(THREADS, prefer="threads")
    with problem.timed("fit"), threadpool_limits(1):
        scores = np.array(parallel(delayed(svm_scores)(x, y, *point) for point in grid))
        for_cost, for_brier = (grid[index] for index in scores.argmin(axis=0))
        svms = parallel(delayed(cost_svm(theta, *for_cost).fit)(x, y) for theta in THETAS)
        platt = CalibratedClassifierCV(cost_svm(0.0, *for_brier), ensemble=False).fit(x, y)
    problem.figures |= {"c": for_cost[0], "gamma": for_cost[1]}
    labels = [svm.predict(x_test) for svm in svms]
    return np.column_stack([*labels, platt.predict_proba(x_test)[:, 1]])
