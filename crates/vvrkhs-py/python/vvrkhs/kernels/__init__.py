"""Kernels that compose with ``+`` and ``*``, task matrices, anchors and the Mercer decomposition.

Length scales and periods are in the data's units. A kernel's parameters can be searched over, as
in ``GridSearchCV(model, {"kernel__length_scale": [0.5, 1, 2]})``, and are checked when it is used.
"""

from ._anchors import Anchors
from ._couplings import graph_coupling, low_rank_coupling, mixed_effect
from ._mercer import Mercer
from ._operator import (
    CurlFree,
    Diagonal,
    DivergenceFree,
    DotProduct,
    OperatorKernel,
    OperatorSum,
    Separable,
    from_dict,
)
from ._scalar import (
    Brownian,
    ChiSquared,
    Columns,
    Constant,
    Gaussian,
    Kernel,
    Laplace,
    Linear,
    Matern32,
    Matern52,
    Periodic,
    Polynomial,
    Product,
    RationalQuadratic,
    Scaled,
    Sum,
)

__all__ = [
    "Anchors",
    "Brownian",
    "ChiSquared",
    "Columns",
    "Constant",
    "CurlFree",
    "Diagonal",
    "DivergenceFree",
    "DotProduct",
    "Gaussian",
    "Kernel",
    "Laplace",
    "Linear",
    "Matern32",
    "Matern52",
    "Mercer",
    "OperatorKernel",
    "OperatorSum",
    "Periodic",
    "Polynomial",
    "Product",
    "RationalQuadratic",
    "Scaled",
    "Separable",
    "Sum",
    "from_dict",
    "graph_coupling",
    "low_rank_coupling",
    "mixed_effect",
]
