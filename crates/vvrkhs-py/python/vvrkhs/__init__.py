"""Multi-task kernel learning: many outputs, every quantile, every cost and every level set.

The four estimators follow scikit-learn's conventions, and tune whatever is not set.
"""

import importlib
import os
from types import ModuleType

from . import _native, kernels, theory
from ._classifier import InfiniteCostClassifier
from ._one_class import InfiniteOneClassSVM
from ._quantile import InfiniteQuantileRegressor
from ._ridge import MultiTaskRidge

__all__ = [
    "InfiniteCostClassifier",
    "InfiniteOneClassSVM",
    "InfiniteQuantileRegressor",
    "MultiTaskRidge",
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
)


def load(
    path: str | os.PathLike[str],
) -> MultiTaskRidge | InfiniteQuantileRegressor | InfiniteCostClassifier | InfiniteOneClassSVM:
    """Read a model file written by ``estimator.save``, the ``vvrkhs`` program or Rust.

    A file that ``save`` wrote brings back the estimator's parameters. Otherwise they are the
    defaults. Unlike a pickle, reading one runs no code.
    """
    model = _native.Model.load(path)
    estimator = next(kind() for kind in _ESTIMATORS if kind._task == model.task)
    estimator._restore(model)
    return estimator


def __getattr__(name: str) -> ModuleType:
    """Import ``vvrkhs.dask`` on first use, since Dask is optional."""
    if name == "dask":
        return importlib.import_module(".dask", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
