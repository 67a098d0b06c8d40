"""Dask's arrays and frames, cut alike into partitions of rows."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask import compute, delayed
from dask.delayed import Delayed
from numpy.typing import NDArray

from .. import _bridge
from .._base import Estimator
from .._bridge import Rows


class Table(NamedTuple):
    """Arrays with the same chunks of rows, and whole rows in each chunk."""

    x: da.Array
    y: da.Array | None
    weights: da.Array | None
    groups: da.Array | None
    tasks: da.Array | None

    @classmethod
    def aligned(cls, X: Any, y: Any, weights: Any, groups: Any, tasks: Any) -> Table:
        x = _sized(X)
        if x.ndim != 2:
            raise ValueError(f"X has the shape {x.shape}, but it must have two dimensions")

        def like_x(collection: Any, name: str) -> da.Array | None:
            if collection is None:
                return None
            array = _sized(collection)
            if len(array) != len(x):
                raise ValueError(f"{name} has {len(array)} rows, but X has {len(x)}")
            return array.rechunk({0: x.chunks[0]})

        others = {"y": y, "sample_weight": weights, "groups": groups, "tasks": tasks}
        return cls(x, *(like_x(collection, name) for name, collection in others.items()))

    def partitions(self, estimator: Estimator) -> list[tuple[int, Delayed]]:
        """Each partition that has rows: the number of rows before it, and its lazy `Rows`."""
        sizes = self.x.chunks[0]
        columns = [
            [None] * len(sizes) if array is None else array.to_delayed().ravel() for array in self
        ]
        coder = delayed(copy.copy(estimator), traverse=False)
        starts = np.cumsum((0, *sizes[:-1])).tolist()
        return [
            (start, delayed(_rows)(coder, *blocks))
            for start, size, *blocks in zip(starts, sizes, *columns, strict=True)
            if size
        ]


def blocks(X: Any) -> Iterator[tuple[float, Delayed]]:
    """Each partition of an array or frame, with its number of rows or NaN if that is unknown."""
    if hasattr(X, "to_dask_array"):
        return ((np.nan, block) for block in X.to_delayed())
    array = _whole_rows(_lazy(X))
    return zip(array.chunks[0], array.to_delayed().ravel(), strict=True)


def distinct(labels: da.Array) -> NDArray[Any]:
    """The labels that occur, each at least once."""
    found = compute(*map(delayed(_distinct), labels.to_delayed().ravel()))
    return np.concatenate([part for part in found if len(part)] or found)


def _distinct(block: Any) -> NDArray[Any]:
    array = np.asarray(block).ravel()
    if array.dtype != object:
        return np.unique(array)
    # Sorting would fail on a missing label, which the estimator has a better message for.
    labels = list(set(array))
    return np.array(labels, object if any(isinstance(label, str) for label in labels) else None)


def _sized(collection: Any) -> da.Array:
    if hasattr(collection, "to_dask_array"):
        return _from_frame(collection)
    array = _lazy(collection)
    return _whole_rows(array.copy().compute_chunk_sizes() if np.isnan(array.size) else array)


def _from_frame(frame: Any) -> da.Array:
    """`to_dask_array(lengths=True)` miscounts once the optimiser has joined Parquet files."""
    meta = frame._meta
    kinds = meta.dtypes if meta.ndim == 2 else [meta.dtype]
    is_numpy = all(isinstance(kind, np.dtype) for kind in kinds)
    empty = meta.to_numpy(None if is_numpy else object)
    options = {} if is_numpy else {"na_value": np.nan}
    parts = frame.to_delayed()
    arrays = [
        da.from_delayed(part.to_numpy(empty.dtype, **options), (rows, *empty.shape[1:]), meta=empty)
        for part, rows in zip(parts, compute(*map(delayed(len), parts)), strict=True)
    ]
    return da.concatenate(arrays)


def _lazy(array: Any) -> da.Array:
    return array if isinstance(array, da.Array) else da.from_array(np.asarray(array))


def _whole_rows(array: da.Array) -> da.Array:
    return array.rechunk({1: -1}) if array.ndim == 2 else array


def _rows(coder: Estimator, x: Any, y: Any, weights: Any, groups: Any, tasks: Any) -> Rows:
    rows = coder._rows(_bridge.matrix(x, "X"), y, weights, tasks=tasks)
    if groups is None:
        return rows
    # A partition cannot number the groups of the others, so the labels are the numbers.
    if groups.ndim != 1 or groups.dtype.kind not in "iu" or groups.min() < 0:
        raise ValueError("groups must be a vector of whole numbers from 0 up")
    return rows._replace(groups=groups.astype(np.uintp))
