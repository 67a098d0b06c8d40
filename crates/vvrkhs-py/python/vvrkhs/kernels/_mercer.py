"""The Mercer decomposition."""

from numpy.typing import ArrayLike

from .. import _bridge, _native
from .._bridge import Array, Resources, count, matrix
from ._operator import OperatorKernel
from ._scalar import Kernel


class Mercer:
    """The eigenpairs (σⱼ, φⱼ) of L_K f = Σᵢ wᵢ K(·, xᵢ) f(xᵢ), for weights that sum to 1.

    All pairs take O(n³) time and the `leading` few O(n²). A function is passed and returned as its
    values at the rows of `X`, with a column for each task.

    Attributes
    ----------
    eigenvalues : ndarray
        The positive ones, largest first.
    trace : float
        The sum of all, computed or not.
    residual : float
        The relative error that the iteration for a few pairs left. It has converged below 1e-10.
    """

    def __init__(
        self,
        kernel: Kernel | OperatorKernel,
        X: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        leading: int | None = None,
    ) -> None:
        self._decompose(
            _bridge.to_json(kernel, "kernel"),
            matrix(X, "X").copy(),
            None
            if sample_weight is None
            else _bridge.vector(sample_weight, "sample_weight").copy(),
            None if leading is None else count(leading, "leading"),
        )

    def __getstate__(self) -> tuple[str, Array, Array | None, int | None]:
        """A pickle holds the problem, which is far smaller than its solution."""
        return self._problem

    def __setstate__(self, problem: tuple[str, Array, Array | None, int | None]) -> None:
        self._decompose(*problem)

    def _decompose(self, kernel: str, x: Array, weights: Array | None, leading: int | None) -> None:
        self._problem = (kernel, x, weights, leading)
        self._pairs = _native.Mercer(kernel, x, weights, leading, Resources(_bridge.threads()))
        self.eigenvalues = _bridge.floats(self._pairs.eigenvalues)
        self.trace = self._pairs.trace
        self.residual = self._pairs.residual

    def eigenfunction(self, j: int, X: ArrayLike) -> Array:
        """φⱼ, counted from 0, at any inputs."""
        resources = Resources(_bridge.threads())
        return self._pairs.eigenfunction(count(j, "j"), matrix(X, "X"), resources)

    def expansion(self, x: ArrayLike, z: ArrayLike, terms: int) -> Array:
        """Σⱼ σⱼ φⱼ(x) φⱼ(z)ᵀ over the first `terms` pairs, for two rows."""
        rows = _bridge.numbers(x, "x"), _bridge.numbers(z, "z")
        return self._pairs.expansion(*rows, count(terms, "terms"))

    def truncation_error(self, terms: int) -> float:
        """The sum of the eigenvalues after the first `terms`."""
        return self._pairs.truncation_error(count(terms, "terms"))

    def effective_dimension(self, lam: float) -> float:
        """N(λ) = Σⱼ σⱼ/(σⱼ + λ); an upper bound if some pairs were not computed."""
        return self._pairs.effective_dimension(lam)

    def coefficients(self, f: ArrayLike) -> Array:
        """⟨f, φⱼ⟩ for each pair."""
        return _bridge.floats(self._pairs.coefficients(matrix(f, "f")))

    def power(self, r: float, f: ArrayLike) -> Array:
        """L_K^r f, for any real r."""
        return self._pairs.power(r, matrix(f, "f"))

    def project(self, f: ArrayLike, terms: int) -> Array:
        """The projection of f on the first `terms` eigenfunctions."""
        return self._pairs.project(matrix(f, "f"), count(terms, "terms"))

    def rkhs_norm(self, f: ArrayLike) -> float:
        """‖f‖_K; a lower bound if f is outside the span of the computed eigenfunctions."""
        return self._pairs.rkhs_norm(matrix(f, "f"))
