"""Labels of classes, tasks and groups."""

import warnings
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d

from ._bridge import unmasked


def distinct(labels: ArrayLike, name: str) -> NDArray[Any]:
    """The labels that occur, sorted."""
    array = column_or_1d(labels)
    missing = next((row for row, label in enumerate(array.tolist()) if _is_missing(label)), None)
    if missing is not None:
        raise ValueError(f"{name} has no label at row {missing}, but every row needs one")
    return np.unique(array)


def unseen(labels: ArrayLike, known: Sequence[Any]) -> list[Any]:
    """The labels of the rows whose class is none of these, with a warning if there are any."""
    listed, names = column_or_1d(labels).tolist(), set(known)
    new = [label for label in listed if label not in names and str(label) not in names]
    if new:
        rows = f"{len(new)} row{'s' * (len(new) > 1)}"
        message = f"counted {rows} as missed, for a label that training lacked, such as {new[0]!r}"
        warnings.warn(message, stacklevel=3)
    return new


def class_numbers(labels: ArrayLike, known: Sequence[Any]) -> NDArray[np.uintp]:
    """As `positions`, but up to a quarter may be unseen, and get the number after the last."""
    new = unseen(labels, known)
    others = set(new) if 4 * len(new) <= len(column_or_1d(labels)) else set()
    return np.minimum(positions(labels, [*known, *others], "y"), np.uintp(len(known)))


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


def hashed(labels: ArrayLike, name: str) -> NDArray[np.uintp]:
    """A number for each label, which is the same in every partition, and exact as a double."""
    known = distinct(labels, name).tolist()
    digests = (blake2b(str(label).encode(), digest_size=6).digest() for label in known)
    numbers = np.array([int.from_bytes(digest) for digest in digests], dtype=np.uintp)
    return numbers[positions(labels, known, name)]


def gaps(cells: Any) -> NDArray[np.bool_]:
    """Where an array has no value."""
    if cells.dtype.kind == "f":
        return np.asarray(np.isnan(cells))
    if cells.dtype.kind in "mM":
        return np.asarray(np.isnat(cells))
    if cells.dtype != object:
        return np.zeros(cells.shape, bool)
    return np.array([_is_missing(cell) for cell in cells.ravel()], bool).reshape(cells.shape)


def observed(labels: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The labels that are there, and for each row whether it has one."""
    cells = column_or_1d(np.asarray(unmasked(labels)))
    is_there = ~gaps(cells)
    there = cells[is_there]
    # A gap alone may have made objects of numbers or flags.
    is_widened = cells.dtype == object and not is_there.all()
    return np.array(there.tolist()) if is_widened else there, is_there


def _is_missing(cell: object) -> bool:
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")
