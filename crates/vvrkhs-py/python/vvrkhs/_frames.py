"""The columns of pandas and Polars frames, and of arrays, in the types that they came in."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._bridge import GAP, Column, floats
from ._labels import gaps

_TICKS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def is_pandas(table: object) -> bool:
    return isinstance(table, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def is_frame(table: object) -> bool:
    return is_pandas(table) or isinstance(
        table, getattr(sys.modules.get("polars"), "DataFrame", ())
    )


def names(table: Any) -> list[str] | None:
    """As in scikit-learn, columns have names only if all are strings."""
    if not is_frame(table):
        return None
    found: list[Any] = table.columns.tolist() if is_pandas(table) else table.columns
    return found if all(isinstance(name, str) for name in found) else None


def placeholders(count: int) -> list[str]:
    return [f"x{column}" for column in range(count)]


def columns(table: Any, called: Sequence[str], places: Sequence[int]) -> list[Column]:
    """The columns at these places, where `called` has a name for each column of the table."""
    # Making a series of each column takes pandas as long as a row's answer takes us.
    if is_pandas(table) and all(kind == np.float64 for kind in table.dtypes.tolist()):
        table = table.to_numpy()
    if is_pandas(table):
        series = [column for _, column in table.items()]
        return [_from_pandas(called[place], series[place]) for place in places]
    if is_frame(table):
        return [_from_polars(called[place], table.to_series(place)) for place in places]
    return [_from_array(called[place], table[:, place]) for place in places]


def _from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = [_label(label) for label in series.cat.categories]
        return Column(name, "categories", integers=_integers(series.cat.codes), names=labels)
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    held = pd.api.types.infer_dtype(series, skipna=True)
    if series.dtype.kind == "M" or held in ("date", "datetime", "datetime64"):
        if series.dtype.kind != "M" or not isinstance(series.dtype, np.dtype):
            series = pd.Series(pd.to_datetime(series.to_numpy(object), utc=True)).dt.tz_localize(
                None
            )
        return _from_array(name, series.to_numpy())
    if series.dtype.kind == "m" or held == "timedelta":
        return _from_pandas(name, pd.to_timedelta(series).dt.total_seconds())
    if held == "boolean":
        return Column(name, "flags", integers=_integers(series.astype("Int64").fillna(GAP)))
    if series.dtype.kind == "i":
        return Column(name, "integers", integers=series.to_numpy(np.int64, na_value=GAP).copy())
    if held in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        numbers = (
            series.astype(object).where(series.notna(), np.nan)
            if series.dtype == object
            else series
        )
        return Column(name, "numbers", floats(numbers.to_numpy(np.float64, na_value=np.nan)))
    if held == "complex":
        raise _unreadable(name, "complex numbers")
    try:
        codes, labels = pd.factorize(series)
    except TypeError as error:
        raise _unreadable(name, "lists or records") from error
    return Column(
        name, "texts", integers=_integers(codes), names=[_label(label) for label in labels]
    )


def _from_polars(name: str, series: Any) -> Column:
    import polars as pl

    kind = series.dtype
    if kind in (pl.Date, pl.Datetime):
        ticks = _integers(series.dt.epoch("us").fill_null(GAP))
        return Column(name, "moments", integers=ticks, ticks_per_second=_TICKS["us"])
    if kind in (pl.Duration, pl.Time):
        return _from_polars(name, series.cast(pl.Duration("us")).dt.total_microseconds() / 1e6)
    if kind == pl.Boolean or (kind.is_signed_integer() and kind != pl.Int128):
        cells = _integers(series.cast(pl.Int64).fill_null(GAP))
        return Column(name, "flags" if kind == pl.Boolean else "integers", integers=cells)
    if kind.is_numeric() or kind == pl.Null:
        return Column(name, "numbers", floats(series.cast(pl.Float64).to_numpy()))
    if kind not in (pl.String, pl.Categorical, pl.Enum):
        raise _unreadable(name, str(kind))
    texts = series.cast(pl.String)
    labels = texts.drop_nulls().unique().to_list()
    codes = _integers(texts.cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(GAP))
    return Column(name, "texts" if kind == pl.String else "categories", None, codes, labels)


def _from_array(name: str, cells: Any) -> Column:
    if cells.dtype.kind in "biuf":
        return Column(name, "numbers", floats(cells))
    if cells.dtype.kind == "M":
        unit = np.datetime_data(cells.dtype)[0]
        unit = unit if unit in _TICKS else "s"
        ticks = _integers(cells.astype(f"datetime64[{unit}]").view(np.int64))
        return Column(name, "moments", integers=ticks, ticks_per_second=_TICKS[unit])
    texts = ["" if gap else _label(cell) for cell, gap in zip(cells, gaps(cells), strict=True)]
    return Column(name, "texts", integers=np.arange(len(texts)), names=texts)


def _integers(cells: Any) -> Any:
    return np.require(np.asarray(cells), np.int64, ["C", "A"])


def _label(value: object) -> str:
    """A gap turns a column of integers into floats, which must name the same categories."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _unreadable(name: str, what: str) -> ValueError:
    return ValueError(
        f"column `{name}` holds {what}, but a model reads numbers, dates and categories"
    )
