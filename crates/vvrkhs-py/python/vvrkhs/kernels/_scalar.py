"""Kernels whose values are numbers.

Below, r is the distance between two rows with each column divided by its length scale ℓ.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike

from .. import _bridge, _native
from .._bridge import Array, Resources
from ._formula import Formula, operands


class Kernel(Formula):
    """A positive semidefinite function of two rows."""

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """The matrix of k for each row of `X` with each row of `Z`, or of `X` itself."""
        x = _bridge.matrix(X, "X")
        z = x if Z is None else _bridge.matrix(Z, "Z")
        return _native.gram(_bridge.to_json(self), x, z, Resources(_bridge.threads()))

    def on_columns(self, columns: Sequence[int]) -> Kernel:
        """This kernel on the columns at these positions alone."""
        return Columns(self, columns)

    def __add__(self, other: Kernel | float) -> Kernel:
        if isinstance(other, Kernel):
            return Sum(self, other)
        return Sum(self, Constant(other)) if isinstance(other, Real) else NotImplemented

    def __mul__(self, other: Kernel | float) -> Kernel:
        if isinstance(other, Kernel):
            return Product(self, other)
        return Scaled(self, other) if isinstance(other, Real) else NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__


@dataclass(repr=False, eq=False)
class Gaussian(Kernel):
    """exp(−r²/2). scikit-learn's `gamma` is 1/(2ℓ²)."""

    _type = "gaussian"
    length_scale: ArrayLike = 1.0


@dataclass(repr=False, eq=False)
class Laplace(Kernel):
    """exp(−r), the Matérn kernel of smoothness 1/2."""

    _type = "laplace"
    length_scale: ArrayLike = 1.0


@dataclass(repr=False, eq=False)
class Matern32(Kernel):
    """(1 + √3 r) exp(−√3 r)."""

    _type = "matern32"
    length_scale: ArrayLike = 1.0


@dataclass(repr=False, eq=False)
class Matern52(Kernel):
    """(1 + √5 r + 5r²/3) exp(−√5 r)."""

    _type = "matern52"
    length_scale: ArrayLike = 1.0


@dataclass(repr=False, eq=False)
class RationalQuadratic(Kernel):
    """(1 + r²/2α)^(−α)."""

    _type = "rational_quadratic"
    length_scale: ArrayLike = 1.0
    alpha: float = 1.0


@dataclass(repr=False, eq=False)
class Periodic(Kernel):
    """The Gaussian kernel with each difference Δ replaced by (p/π) sin(πΔ/p), for the period p."""

    _type = "periodic"
    length_scale: ArrayLike = 1.0
    period: float = 1.0


@dataclass(repr=False, eq=False)
class Linear(Kernel):
    """⟨x, z⟩."""

    _type = "linear"


@dataclass(repr=False, eq=False)
class Polynomial(Kernel):
    """(γ⟨x, z⟩ + offset)^degree."""

    _type = "polynomial"
    degree: int = 3
    gamma: float = 1.0
    offset: float = 1.0


@dataclass(repr=False, eq=False)
class Constant(Kernel):
    """The same value for every pair."""

    _type = "constant"
    value: float = 1.0


@dataclass(repr=False, eq=False)
class Brownian(Kernel):
    """The product over columns of min(x, z), for inputs of at least 0."""

    _type = "brownian"


@dataclass(repr=False, eq=False)
class ChiSquared(Kernel):
    """exp(−γ Σ (x − z)²/(x + z)), for inputs of at least 0."""

    _type = "chi_squared"
    gamma: float = 1.0


@dataclass(repr=False, eq=False)
class Scaled(Kernel):
    """`factor * kernel`."""

    _type = "scaled"
    kernel: Kernel
    factor: float


@dataclass(repr=False, eq=False)
class Columns(Kernel):
    """`kernel.on_columns(columns)`."""

    _type = "columns"
    kernel: Kernel
    columns: Sequence[int]


@dataclass(repr=False, eq=False)
class Sum(Kernel):
    """`k1 + k2`."""

    k1: Kernel
    k2: Kernel

    def _table(self) -> Mapping[str, Any]:
        return {"type": "sum", "terms": operands(self)}


@dataclass(repr=False, eq=False)
class Product(Kernel):
    """`k1 * k2`."""

    k1: Kernel
    k2: Kernel

    def _table(self) -> Mapping[str, Any]:
        return {"type": "product", "factors": operands(self)}
