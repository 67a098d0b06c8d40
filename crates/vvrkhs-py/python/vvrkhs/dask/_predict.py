"""Answers for each partition, which line up with its rows."""

from __future__ import annotations

import copy
from itertools import accumulate, pairwise, product
from typing import Any

import dask.array as da
import numpy as np
from dask import compute, delayed

from .. import _bridge, _frames
from .._base import Estimator
from .._ridge import MultiTaskRidge
from . import _table

# The arguments that may have a value for each row, and those that may have one for each column.
_PER_ROW = ("tasks", "y", "lasted")
_PER_COLUMN = ("quantiles", "expectiles", "theta", "nu", "times", "horizon")


def predict(estimator: Estimator, X: Any, method: str = "predict", **arguments: Any) -> Any:
    """The lazy answers of `estimator.method(partition, **arguments)` for each partition of `X`.

    For a Dask frame they are a series or a frame with its index and partitions, so that
    ``X.assign(median=predict(model, X))`` lines up. For an array they are an array.

    For example, ``predict(model, X, quantiles=[0.05, 0.95])`` or ``method="predict_proba"``.
    `tasks`, `lasted` and the `y` of `cdf` have a value for each row of `X`. The draws of
    `sample` are joint within a partition, and independent between partitions.
    """
    if isinstance(estimator, MultiTaskRidge) and method in ("predict_cov", "sample"):
        raise ValueError(f"a ridge's {method} relates all rows, so call it on rows in memory")
    if method == "predict_total" and (
        estimator._fitted.outputs == 1 or arguments.get("by") is not None
    ):
        raise ValueError("a total over rows relates them all, so call it on rows in memory")
    per_row = {name: arguments.pop(name) for name in _PER_ROW if np.ndim(arguments.get(name, 0))}
    call = _Call(estimator, method, arguments, per_row)
    if hasattr(X, "map_partitions"):
        return _on_frame(call, X, per_row)
    return _on_array(call, X, per_row)


class _Call:
    """What every partition does."""

    def __init__(
        self, estimator: Estimator, method: str, arguments: dict[str, Any], per_row: dict[str, Any]
    ) -> None:
        self._estimator, self._method, self._arguments = copy.copy(estimator), method, arguments
        # One made-up row checks the arguments now, and shows the shape and type of the answer.
        row = {
            name: estimator._task_labels()[:1]
            if name == "tasks"
            else np.zeros((1, *np.shape(values)[1:]))
            for name, values in per_row.items()
        }
        x = np.zeros((1, estimator._fitted.columns))
        self.empty = getattr(_on_numbers(estimator), method)(x, **arguments, **row)[:0]
        state = arguments.get("random_state")
        self._seed = _bridge.seed(np.random.RandomState() if state is None else state)

    def answer(self, block: Any, number: int, per_row: dict[str, Any]) -> Any:
        if not len(block):
            return self.empty
        arguments = self._arguments | per_row
        if self._method == "sample":
            stream = np.random.SeedSequence(self._seed, spawn_key=[number])
            arguments["random_state"] = int(stream.generate_state(1)[0])
        return getattr(self._estimator, self._method)(_frames.by_name(block), **arguments)

    def labelled(self, answer: Any, index: Any) -> Any:
        """A series, or a frame with a column for each level, class or other entry of a row."""
        import pandas as pd

        if answer.ndim == 1:
            return pd.Series(answer, index, name=self._method)
        axes = [list(range(length)) for length in answer.shape[1:]]
        if self._method in ("predict_proba", "predict_set"):
            axes[0] = self._estimator.classes_.tolist()
        for name in _PER_COLUMN:
            if np.shape(self._arguments.get(name, 0)) == answer.shape[1:2]:
                axes[0] = list(self._arguments[name])
        names = ["_".join(map(str, entry)) for entry in product(*axes)]
        return pd.DataFrame(answer.reshape(len(answer), len(names)), index, names)


def _on_frame(call: _Call, X: Any, per_row: dict[str, Any]) -> Any:
    """Only `map_partitions` shares a shuffle with the frame, and so the order of its rows."""
    series = {name: values for name, values in per_row.items() if hasattr(values, "map_partitions")}
    others = {name: np.asarray(values) for name, values in per_row.items() if name not in series}
    pieces = _cut(others, X.map_partitions(len).compute().tolist()) if others else None
    shared = delayed((call, list(series), pieces), traverse=False)
    meta = call.labelled(call.empty, X._meta.index)
    return X.map_partitions(_answer_frame, shared, *series.values(), meta=meta)


def _answer_frame(block: Any, shared: Any, *series: Any, partition_info: Any = None) -> Any:
    (call, names, pieces), number = shared, partition_info["number"]
    per_row = dict(zip(names, series, strict=True)) | (pieces[number] if pieces else {})
    return call.labelled(call.answer(block, number, per_row), block.index)


def _on_array(call: _Call, X: Any, per_row: dict[str, Any]) -> da.Array:
    sizes, blocks = zip(*_table.blocks(X, optimise=True), strict=True)
    pieces: list[dict[str, Any]] = [{}] * len(blocks)
    if per_row:
        sizes = compute(*map(delayed(len), blocks)) if np.isnan(sizes).any() else sizes
        pieces = _cut({name: _sliceable(values) for name, values in per_row.items()}, sizes)
    shared, shape = delayed(call, traverse=False), call.empty.shape[1:]
    answers = [
        da.from_delayed(shared.answer(block, number, piece), (rows, *shape), meta=call.empty)
        for number, (rows, block, piece) in enumerate(zip(sizes, blocks, pieces, strict=True))
    ]
    return da.concatenate(answers, allow_unknown_chunksizes=True)


def _sliceable(values: Any) -> Any:
    if hasattr(values, "to_dask_array"):
        return values.to_dask_array(lengths=True)
    return values.compute_chunk_sizes() if isinstance(values, da.Array) else np.asarray(values)


def _cut(per_row: dict[str, Any], sizes: Any) -> list[dict[str, Any]]:
    """The values of each partition."""
    for name, values in per_row.items():
        if len(values) != sum(sizes):
            raise ValueError(f"{name} has {len(values)} rows, but X has {sum(sizes)}")
    return [
        {name: values[start:end] for name, values in per_row.items()}
        for start, end in pairwise(accumulate(sizes, initial=0))
    ]


def _on_numbers(estimator: Estimator) -> Any:
    """A copy that takes its inputs as the Rust model does, without names or encoding."""
    bare: Any = copy.copy(estimator)
    bare._inputs = _bridge.floats
    vars(bare).pop("_encoder", None)
    return bare
