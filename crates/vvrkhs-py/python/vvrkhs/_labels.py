"""Labels of classes, tasks and groups, and cells of text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d


def distinct(labels: ArrayLike, name: str) -> NDArray[Any]:
    """The labels that occur, sorted."""
    array = column_or_1d(labels)
    missing = next((row for row, label in enumerate(array.tolist()) if _is_missing(label)), None)
    if missing is not None:
        raise ValueError(f"{name} has no label at row {missing}, but every row needs one")
    return np.unique(array)


def positions(labels: ArrayLike, known: Sequence[Any], name: str) -> NDArray[np.uintp]:
    """Where each label stands among `known`. Since a file stores names, 3 also finds "3"."""
    places = {label: place for place, label in enumerate(known)}
    listed = column_or_1d(labels).tolist()
    found = [places.get(label, places.get(str(label))) for label in listed]
    if None in found:
        row = found.index(None)
        raise ValueError(
            f"{name} has {listed[row]!r} at row {row}, but the model knows only {known[:20]}"
        )
    return np.array(found, dtype=np.uintp)


def text_rows(table: Any, names: list[str]) -> list[tuple[str, ...]]:
    """The cells of the named columns of a frame, or of an array's columns in that order."""
    if hasattr(table, "columns"):
        if absent := [name for name in names if name not in table.columns]:
            raise ValueError(f"X lacks the columns {absent}, which the model needs")
        columns = [table[name].to_list() for name in names]
    else:
        array = np.asarray(table, dtype=object)
        if array.shape[1:] != (len(names),):
            raise ValueError(f"X has the shape {array.shape}, but the model needs {names}")
        columns = array.T.tolist()
    texts = (["" if _is_missing(cell) else str(cell) for cell in column] for column in columns)
    return list(zip(*texts, strict=True))


def _is_missing(cell: object) -> bool:
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")
