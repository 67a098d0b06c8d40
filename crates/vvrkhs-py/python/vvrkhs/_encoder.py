"""From the table that a user brings to the numbers that a model takes."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _bridge, _frames, _native
from ._bridge import Array, Resources


class Encoder(NamedTuple):
    schema: _native.Schema
    # Every column of the training table, of which the schema may have left some out.
    columns: list[str]
    by_name: bool

    @property
    def names(self) -> list[str]:
        """The inputs as the training table spelt them, spaces and all."""
        return [self.columns[position] for position in self.schema.positions(self.columns)]

    def places(self, *kinds: str) -> dict[str, int]:
        """The inputs of these kinds, each with its place among the encoded ones."""
        inputs = zip(self.names, self.schema.places, self.schema.kinds, strict=True)
        return {name: place for name, place, kind in inputs if kind in kinds}

    def encode(
        self, table: Any, resources: Resources, first_row: int = 0
    ) -> tuple[Array, list[str]]:
        """The inputs in a frame or a two-dimensional array, and any warnings."""
        called = _frames.names(table) if self.by_name else None
        if called is None:
            called = self.columns
            if table.shape[1] != len(called):
                raise ValueError(f"X has the shape {table.shape}, but the model needs {called}")
            if self._is_encoded(table):
                return _bridge.floats(table), []
        # Other columns may be of any type.
        places = sorted(set(self.schema.positions(called)))
        return self.schema.encode(_frames.columns(table, called, places), first_row, resources)

    def directions(self, constraints: Any) -> dict[str, list[int] | None]:
        """The settings for a `monotonic_cst`, less any column that the model left out."""
        if constraints is None:
            return {}
        if not isinstance(constraints, Mapping):
            if np.shape(constraints) != (len(self.columns),):
                shape, count = np.shape(constraints), len(self.columns)
                raise ValueError(f"monotonic_cst has the shape {shape}, but X has {count} columns")
            constraints = dict(zip(self.columns, constraints, strict=True))
        names = self.names
        inputs = zip(names, self.schema.places, self.schema.are_ordered, strict=True)
        places = {name: place for name, place, is_ordered in inputs if is_ordered}
        for name, sign in constraints.items():
            if name not in self.columns:
                raise ValueError(f"monotonic_cst has {name!r}, which is no column of X")
            if sign not in (-1, 0, 1):
                raise ValueError(f"monotonic_cst has {sign!r} for {name!r}, but takes -1, 0 or 1")
            if sign and name in names and name not in places:
                problem = "more than two have no order unless their type declares one"
                raise ValueError(f"{name!r} holds categories, and {problem}")
        return {
            setting: [place for name, place in places.items() if constraints.get(name) == sign]
            or None
            for setting, sign in (("increasing", 1), ("decreasing", -1))
        }

    def _is_encoded(self, table: Any) -> bool:
        is_numbers = isinstance(table, np.ndarray) and table.dtype.kind == "f"
        is_whole = self.schema.is_numeric and len(self.schema.names) == len(self.columns)
        return is_numbers and is_whole and bool(np.isfinite(table).all())


class Roles(NamedTuple):
    """What an estimator says of its table."""

    columns: list[str]
    time: str | None
    exposure: str | None
    weight_kind: str


def survey(
    table: Any, roles: Roles, weights: Array | None, representation: str, first_row: int = 0
) -> bytes:
    """What the schema is learned from. If settings index columns, every numeric one is kept."""
    columns = _frames.columns(table, roles.columns, range(len(roles.columns)))
    numeric = [
        name
        for name, column in columns
        if representation != "codes"
        and name not in ("", roles.time, roles.exposure)
        and column.is_numeric
    ]
    return _native.survey(
        columns, weights, numeric, roles.time, roles.exposure, roles.weight_kind, first_row
    )


def warn(remarks: Iterable[str]) -> None:
    for remark in remarks:
        warnings.warn(remark, stacklevel=4)
