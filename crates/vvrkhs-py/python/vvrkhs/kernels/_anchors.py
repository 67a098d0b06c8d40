"""Measures on θ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from .._bridge import floats, stored_matrix
from ._formula import construct


@dataclass(frozen=True, eq=False)
class Anchors:
    """Values of θ with weights in these proportions: a quadrature rule, or a finite set."""

    points: ArrayLike
    weights: ArrayLike

    @classmethod
    def gauss_legendre(cls, count: int, low: float = 0, high: float = 1) -> Anchors:
        """The Gauss-Legendre rule for the uniform measure on an interval."""
        return cls.from_dict(construct("gauss_legendre", count=count, low=low, high=high))

    @classmethod
    def midpoints(cls, count: int, low: float = 0, high: float = 1) -> Anchors:
        """The midpoints of equal cells of an interval."""
        return cls.from_dict(construct("midpoints", count=count, low=low, high=high))

    @classmethod
    def tails(cls, count: int, low: float = 0, high: float = 1) -> Anchors:
        """Equal weights for the arcsine density, which stresses both ends of the interval."""
        return cls.from_dict(construct("tails", count=count, low=low, high=high))

    @classmethod
    def sobol(cls, count: int, low: float = 0, high: float = 1, seed: int = 0) -> Anchors:
        """Scrambled Sobol points. Powers of two are the most even."""
        return cls.from_dict(construct("sobol", count=count, low=low, high=high, seed=seed))

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> Anchors:
        """The inverse of `to_dict`."""
        return cls(floats(table["points"]["data"]), floats(table["weights"]))

    def to_dict(self) -> dict[str, Any]:
        """The table that a configuration file has for these anchors."""
        return {"points": stored_matrix(self.points, "the anchors"), "weights": self.weights}
