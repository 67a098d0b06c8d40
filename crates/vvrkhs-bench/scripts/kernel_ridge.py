"""The peer of `bench ridge`. Its whole process is timed, so it imports only what it needs."""

from sklearn.kernel_ridge import KernelRidge

from exchange import Array, Problem


def exact_ridge(problem: Problem) -> Array:
    with problem.timed("fit"):
        model = KernelRidge(0.1, kernel="rbf", gamma=0.1).fit(problem.x, problem.y)
    return model.predict(problem.x_test)
