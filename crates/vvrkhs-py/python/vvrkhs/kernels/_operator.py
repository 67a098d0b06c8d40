"""Kernels whose values are matrices, with a row and a column for each task."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from .. import _bridge, _native
from .._bridge import Array, Resources
from ._formula import Formula, Stored, construct, operands
from ._scalar import Kernel


class OperatorKernel(Formula):
    """A matrix-valued kernel, for `MultiTaskRidge`. It acts on inputs and outputs as given."""

    def __call__(self, X: ArrayLike) -> Array:
        """The whole nm × nm Gram matrix, with the tasks of each row side by side."""
        x = _bridge.matrix(X, "X")
        return _native.operator_gram(_bridge.to_json(self), x, Resources(_bridge.threads()))

    def __add__(self, other: OperatorKernel) -> OperatorKernel:
        return OperatorSum(self, other) if isinstance(other, OperatorKernel) else NotImplemented


@dataclass(repr=False, eq=False)
class Separable(OperatorKernel):
    """k(x, z) B, for a positive semidefinite task matrix B."""

    _type = "separable"
    kernel: Kernel
    coupling: ArrayLike


@dataclass(repr=False, eq=False)
class Diagonal(OperatorKernel):
    """Independent tasks, each with its own kernel."""

    _type = "diagonal"
    kernels: Sequence[Kernel]


@dataclass(repr=False, eq=False)
class CurlFree(OperatorKernel):
    """Its functions are gradients, with as many outputs as inputs."""

    _type = "curl_free"
    dimension: int
    length_scale: float = 1.0


@dataclass(repr=False, eq=False)
class DivergenceFree(OperatorKernel):
    """Its functions are incompressible flows."""

    _type = "divergence_free"
    dimension: int
    length_scale: float = 1.0


@dataclass(repr=False, eq=False)
class DotProduct(OperatorKernel):
    """μ⟨x, z⟩11ᵀ + (1 − μ)⟨x, z⟩²I: a shared linear part and a quadratic one for each task."""

    tasks: int
    mu: float = 0.5

    def _table(self) -> Mapping[str, Any]:
        return dict(construct("dot_product", tasks=self.tasks, mu=self.mu))


@dataclass(repr=False, eq=False)
class OperatorSum(OperatorKernel):
    """`k1 + k2`."""

    k1: OperatorKernel
    k2: OperatorKernel

    def _table(self) -> Mapping[str, Any]:
        return {"type": "sum", "terms": operands(self)}


class StoredKernel(Stored, Kernel):
    pass


class StoredOperatorKernel(Stored, OperatorKernel):
    pass


def from_dict(table: Mapping[str, Any]) -> Kernel | OperatorKernel:
    """The kernel of a table from `to_dict` or from a configuration file."""
    is_operator = _native.is_operator(_bridge.to_json(table))
    return StoredOperatorKernel(table) if is_operator else StoredKernel(table)
