"""The rows of a forecast."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _bridge, _native
from ._encoder import Encoder

_TYPES = {"date": "M8[ms]", "number": "float64", "labels": "object"}


class Forecaster:
    """An estimator that may have a `time` column."""

    if TYPE_CHECKING:
        _encoder: Encoder

        @property
        def _fitted(self) -> _native.Model: ...

    def future(self, horizon: int) -> Any:
        """Every series at the next `horizon` times, as rows to predict.

        The model must read nothing but its `time` and the names of its series. The result is a
        pandas frame if the training columns had names, and else an array.
        """
        found = self._fitted.future(_bridge.count(horizon, "horizon"))
        encoder, gaps = self._encoder, np.full(len(found[0][1]), np.nan)
        read = {
            name: np.array([cell or None for cell in cells], _TYPES[kind])
            for name, kind, (_, cells) in zip(
                encoder.names, encoder.schema.kinds, found, strict=True
            )
        }
        columns = {name: read.get(name, gaps) for name in encoder.columns}
        if not encoder.by_name:
            return np.column_stack(list(columns.values()))
        import pandas as pd

        frame = pd.DataFrame(columns)
        numbers = frame.select_dtypes("number")
        is_whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
        return frame.astype(dict.fromkeys(numbers.columns[is_whole], "int64"))
