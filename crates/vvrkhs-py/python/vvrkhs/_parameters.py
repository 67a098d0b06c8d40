"""An estimator's parameters as JSON, for its model file. Reading them runs no code."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import kernels
from .kernels import Anchors
from .kernels._formula import Formula, Stored


def stored(value: Any) -> Any:
    """Every object becomes a table of one key, which says what it was."""
    if isinstance(value, Stored):
        return {"stored_kernel": value.to_dict()}
    if isinstance(value, Formula):
        if getattr(kernels, type(value).__name__, None) is not type(value):
            return {"stored_kernel": value.to_dict()}
        return {"kernel": [type(value).__name__, stored(value.get_params(deep=False))]}
    if isinstance(value, Anchors):
        return {"anchors": value.to_dict()}
    if isinstance(value, Mapping):
        return {"table": {key: stored(item) for key, item in value.items()}}
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [stored(item) for item in value]
    # The state of a random generator is no setting.
    return value if isinstance(value, str | int | float) else None


def restored(value: Any) -> Any:
    match value:
        case {"stored_kernel": table}:
            return kernels.from_dict(table)
        case {"kernel": [name, parameters]}:
            kind = getattr(kernels, name, None)
            if not (isinstance(kind, type) and issubclass(kind, Formula)):
                raise ValueError(f"the file's parameters have {name!r}, which is no kernel")
            return kind(**restored(parameters))
        case {"anchors": table}:
            return Anchors.from_dict(table)
        case {"table": table}:
            return {key: restored(item) for key, item in table.items()}
        case list():
            return [restored(item) for item in value]
    return value
