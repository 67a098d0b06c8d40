"""Task matrices, for `Separable` and for the ridge's `coupling`. A Gram matrix is one too."""

from numpy.typing import ArrayLike

from .._bridge import Array, floats, stored_matrix
from ._formula import construct


def mixed_effect(tasks: int, omega: float) -> Array:
    """ω11ᵀ + (1 − ω)I: from independent tasks at ω = 0 to a single one at ω = 1."""
    return floats(construct("mixed_effect", tasks=tasks, omega=omega))


def graph_coupling(adjacency: ArrayLike, epsilon: float) -> Array:
    """(L + εI)⁻¹ for the Laplacian L of a graph of tasks with these edge weights."""
    edges = stored_matrix(adjacency, "adjacency")
    return floats(construct("graph", adjacency=edges, epsilon=epsilon))


def low_rank_coupling(loadings: ArrayLike, own: ArrayLike) -> Array:
    """WWᵀ + diag(`own`), where W has a row of loadings for each task."""
    return floats(construct("low_rank", loadings=stored_matrix(loadings, "loadings"), own=own))
