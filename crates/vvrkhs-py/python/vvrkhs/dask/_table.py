"""Dask's arrays and frames, cut alike into partitions of rows."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask import compute, delayed
from dask.delayed import Delayed
from numpy.typing import NDArray

from .. import _bridge, _encoder, _frames, _labels
from .._base import Estimator, counted
from .._bridge import Rows
from .._survival import SurvivalRegressor


class Part(NamedTuple):
    """The same rows of each collection."""

    first_row: int
    rows: int
    x: Delayed
    y: Delayed | None
    weights: Delayed | None
    groups: Delayed | None
    tasks: Delayed | None


def aligned(X: Any, y: Any, weights: Any, groups: Any, tasks: Any) -> list[Part]:
    """The partitions of X that have rows, each with those rows of the other collections."""
    if np.ndim(X) != 2:
        raise ValueError(f"X has the shape {np.shape(X)}, but it must have two dimensions")
    given = {"X": X, "y": y, "sample_weight": weights, "groups": groups, "tasks": tasks}
    lazy = {
        name: list(blocks(collection))
        for name, collection in given.items()
        if collection is not None
    }
    counts = {
        name: [delayed(len)(block) if np.isnan(rows) else rows for rows, block in parts]
        for name, parts in lazy.items()
    }
    (sizes,) = compute(counts, optimize_graph=False)
    for name, each in sizes.items():
        if sum(each) != sum(sizes["X"]):
            raise ValueError(f"{name} has {sum(each)} rows, but X has {sum(sizes['X'])}")

    def cut(name: str, start: int, end: int) -> Delayed | None:
        if name not in lazy:
            return None
        firsts = accumulate(sizes[name], initial=0)
        pieces = [
            delayed(_piece)(block, max(start - first, 0), end - first)
            for first, size, (_, block) in zip(firsts, sizes[name], lazy[name], strict=False)
            if size and first < end and start < first + size
        ]
        joined: Delayed = delayed(np.concatenate)(pieces)
        return joined

    starts = accumulate(sizes["X"], initial=0)
    return [
        Part(start, size, block, *(cut(name, start, start + size) for name in list(given)[1:]))
        for start, size, (_, block) in zip(starts, sizes["X"], lazy["X"], strict=False)
        if size
    ]


def with_outcomes(
    parts: list[Part], X: Any, outcome: dict[str, Any], estimator: SurvivalRegressor
) -> list[Part]:
    """The same parts, whose `y` holds the times beside the event, entry and since columns."""
    given = {name: each for name, each in outcome.items() if each is not None}
    cut = {name: aligned(X, each, None, None, None) for name, each in given.items()}
    stack = delayed(copy.copy(estimator)._outcomes)
    return [
        part._replace(y=stack(part.y, **{name: cut[name][k].y for name in cut}))
        for k, part in enumerate(parts)
    ]


def blocks(collection: Any, optimise: bool = False) -> Iterator[tuple[float, Delayed]]:
    """Each partition of an array or frame, with its number of rows or NaN if that is unknown.

    Optimising gives each collection a shuffle of its own, whose rows come in another order.
    """
    if hasattr(collection, "to_dask_array"):
        return ((np.nan, block) for block in collection.to_delayed(optimize_graph=optimise))
    if _frames.is_frame(_frames.taken(collection)):
        return iter([(len(collection), delayed(collection, traverse=False))])
    array = (
        collection
        if isinstance(collection, da.Array)
        else da.from_array(np.asarray(_bridge.unmasked(collection)))
    )
    array = array.rechunk({1: -1}) if array.ndim == 2 else array
    return zip(array.chunks[0], array.to_delayed(optimize_graph=optimise).ravel(), strict=True)


def distinct(labels: list[Delayed | None]) -> NDArray[Any]:
    """The labels that occur, each at least once."""
    found = compute(*map(delayed(_distinct), labels), optimize_graph=False)
    return np.concatenate([part for part in found if len(part)] or found)


def surveys(parts: list[Part], estimator: Estimator, representation: str) -> list[bytes]:
    coder = delayed(copy.copy(estimator), traverse=False)
    return list(
        compute(
            *(delayed(_survey)(coder, representation, *part) for part in parts),
            optimize_graph=False,
        )
    )


def encoded(parts: list[Part], estimator: Estimator) -> list[tuple[int, Delayed]]:
    """For each part, the number of rows before it and its lazy `Rows`."""
    coder = delayed(copy.copy(estimator), traverse=False)
    return [(part.first_row, delayed(_encoded)(coder, *part)) for part in parts]


def _piece(block: Any, start: int, end: int) -> NDArray[Any]:
    """In the rows' actual dtype, since the one that Dask infers does not allow for gaps."""
    return np.asarray(_bridge.unmasked(block))[start:end]


def _distinct(block: NDArray[Any]) -> NDArray[Any]:
    return np.unique(_labels.observed(block)[0])


def _table(x: Any) -> Any:
    table = _frames.taken(x)
    return table if _frames.is_frame(table) or _frames.holds_times(x) else _bridge.matrix(x, "X")


def _survey(coder: Estimator, representation: str, *cells: Any) -> bytes:
    part = Part(*cells)
    weights = counted(coder._rows(np.empty((part.rows, 0)), part.y, part.weights))
    return _encoder.survey(_table(part.x), coder._roles(), weights, representation, part.first_row)


def _encoded(coder: Estimator, *cells: Any) -> Rows:
    first_row, _, table, y, weights, groups, tasks = cells
    x, _ = coder._encoder.encode(_table(table), coder._resources(), first_row)
    rows = coder._rows(x, y, weights, tasks=tasks)
    return rows if groups is None else rows._replace(groups=_labels.hashed(groups, "groups"))
