"""The four scikit-learn sets of Brault et al., Table S.3, each with its label last."""

import numpy as np
from sklearn import datasets

from exchange import Array, Problem


def two_moons(_: Problem) -> Array:
    return np.column_stack(datasets.make_moons(1000, noise=0.4, random_state=0))


def circles(_: Problem) -> Array:
    return np.column_stack(datasets.make_circles(1000, noise=0.1, random_state=0))


def iris(_: Problem) -> Array:
    """Virginica against versicolor, the two species that overlap."""
    x, species = datasets.load_iris(return_X_y=True)
    return np.column_stack([x, species - 1])[species > 0]


def toy(_: Problem) -> Array:
    return np.column_stack(
        datasets.make_classification(
            1000, 20, n_informative=10, n_redundant=4, class_sep=0.5, random_state=0
        )
    )
