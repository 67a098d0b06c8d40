"""Infinite quantile regression as Brault et al. solve it: L-BFGS on representer coefficients."""

import time

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import ThreadpoolController

from exchange import Array, Problem

ANCHORS = (np.arange(32) + 0.5) / 32
LAMBDA = 1e-4
SMOOTHING = 0.05
UNTIL_STOPPED = {"maxiter": 10**6, "maxfun": 10**6, "ftol": 0.0, "gtol": 0.0}


def grams(x: Array) -> tuple[Array, Array]:
    return rbf_kernel(x, gamma=0.5 / 2.2**2), rbf_kernel(ANCHORS[:, None], gamma=0.5 / 0.2**2)


def smoothed_pinball(y: Array, values: Array) -> tuple[float, Array]:
    """The mean loss over rows and anchors, and its gradient in the values."""
    residuals = y - values
    slope = np.clip(residuals / SMOOTHING, -1, 1)
    huber = slope * (residuals - SMOOTHING * slope / 2)
    tilt = ANCHORS - 0.5
    return np.mean(huber / 2 + tilt * residuals), -(slope / 2 + tilt) / values.size


def optimum(problem: Problem) -> float:
    """The least objective, found in the full eigenbases, where the problem is well scaled."""
    (a, u), (e, v) = map(np.linalg.eigh, grams(problem.x))
    spectrum = np.outer(a.clip(0), e.clip(0))
    squares = 1 / (spectrum / spectrum.size + 2 * LAMBDA)
    to_values = np.sqrt(spectrum * squares)

    def objective(flat: Array) -> tuple[float, Array]:
        w = flat.reshape(spectrum.shape)
        loss, gradient = smoothed_pinball(problem.y, u @ (to_values * w) @ v.T)
        shrunk = LAMBDA * squares * w
        return loss + np.vdot(shrunk, w), (to_values * (u.T @ gradient @ v) + 2 * shrunk).ravel()

    start, tight = np.zeros(spectrum.size), UNTIL_STOPPED | {"ftol": 1e-12}
    return minimize(objective, start, jac=True, method="L-BFGS-B", options=tight).fun


def leave_the_cores_to_numpy() -> None:
    """SciPy has an OpenBLAS of its own, whose idle threads would spin against NumPy's products."""
    pools = ThreadpoolController()
    paths = [pool["filepath"] for pool in pools.info() if "scipy.libs" in pool["filepath"]]
    pools.select(filepath=paths).limit(limits=1)


def lbfgs(problem: Problem) -> Array:
    """Run until within 10⁻⁴ of the optimum, or for a minute."""
    leave_the_cores_to_numpy()
    least = optimum(problem)
    shape = (len(problem.x), len(ANCHORS))
    deadline = time.perf_counter() + 60

    def objective(flat: Array) -> tuple[float, Array]:
        alpha = flat.reshape(shape)
        values = on_inputs @ alpha @ on_anchors
        loss, gradient = smoothed_pinball(problem.y, values)
        gradient = on_inputs @ gradient @ on_anchors + 2 * LAMBDA * values
        return loss + LAMBDA * np.vdot(alpha, values), gradient.ravel()

    def stop(intermediate_result: OptimizeResult) -> None:
        if intermediate_result.fun <= least * (1 + 1e-4) or time.perf_counter() > deadline:
            raise StopIteration

    with problem.timed("fit"):
        on_inputs, on_anchors = grams(problem.x)
        start = np.zeros(shape).ravel()
        found = minimize(
            objective, start, jac=True, method="L-BFGS-B", callback=stop, options=UNTIL_STOPPED
        )
    problem.figures |= {"optimum": least, "objective": found.fun, "evaluations": found.nfev}
    return on_inputs @ found.x.reshape(shape) @ on_anchors
