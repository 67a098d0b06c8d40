"""A kernel's stored form: the table that a configuration file has for it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sklearn.base import BaseEstimator

from .. import _bridge, _native


class Formula(BaseEstimator):
    """Its parameters are the table's keys. `BaseEstimator` lets `clone` and searches reach them."""

    _type: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """The table that a configuration file has for this kernel."""
        table: dict[str, Any] = json.loads(_bridge.to_json(self._table()))
        return table

    def _table(self) -> Mapping[str, Any]:
        return {"type": self._type, **self.get_params(deep=False)}


@dataclass(repr=False, eq=False)
class Stored(Formula):
    """A kernel known only by its table."""

    table: Mapping[str, Any]

    def _table(self) -> Mapping[str, Any]:
        return self.table

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"<{_native.describe(_bridge.to_json(self.table))}>"


def construct(recipe: str, **arguments: object) -> Any:
    """The stored form of what one of the library's constructors makes."""
    return json.loads(_native.construct(_bridge.to_json({recipe: arguments})))


def operands(pair: Any) -> list[Formula]:
    """The kernels in a chain of one operator, side by side, since a table may not nest deeply."""
    kernels, waiting = [], [pair]
    while waiting:
        kernel = waiting.pop()
        if type(kernel) is type(pair):
            waiting += [kernel.k2, kernel.k1]
        else:
            kernels.append(kernel)
    return kernels
