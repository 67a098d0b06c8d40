"""Multi-task kernel learning: many outputs, every quantile, every cost and every level set.

The estimators follow scikit-learn's conventions, and tune whatever is not set.
"""

import importlib
import os
from types import ModuleType
from typing import Any

from . import _native, kernels, theory
from ._classifier import InfiniteCostClassifier
from ._curves import CurveRegressor
from ._custom import InfiniteTaskRegressor
from ._expectile import InfiniteExpectileRegressor
from ._one_class import InfiniteOneClassSVM
from ._quantile import InfiniteQuantileRegressor
from ._ridge import MultiTaskRidge
from ._survival import SurvivalRegressor

__all__ = [
    "CurveRegressor",
    "InfiniteCostClassifier",
    "InfiniteExpectileRegressor",
    "InfiniteOneClassSVM",
    "InfiniteQuantileRegressor",
    "InfiniteTaskRegressor",
    "MultiTaskRidge",
    "SurvivalRegressor",
    "kernels",
    "load",
    "theory",
]
__version__ = _native.VERSION

_ESTIMATORS = (
    MultiTaskRidge,
    InfiniteQuantileRegressor,
    InfiniteCostClassifier,
    InfiniteOneClassSVM,
    InfiniteExpectileRegressor,
    CurveRegressor,
    InfiniteTaskRegressor,
    SurvivalRegressor,
)


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model file written by ``estimator.save``, the ``vvrkhs`` program or Rust.

    A file that ``save`` wrote brings back the estimator's parameters. Otherwise they are the
    defaults. Unlike a pickle, reading one runs no code.
    """
    model = _native.Model.load(path)
    estimator = next(kind() for kind in _ESTIMATORS if kind._task == model.task)
    estimator._restore(model)
    return estimator


def __getattr__(name: str) -> ModuleType:
    """Import ``dask`` and ``plot`` on first use, since Dask and Matplotlib are optional."""
    if name in ("dask", "plot"):
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
