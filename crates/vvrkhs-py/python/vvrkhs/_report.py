"""Figures that a program can read, and a person too."""

from collections.abc import Mapping
from typing import Any


class Report(dict[str, Any]):
    """A dict that shows as a few lines of text, in a notebook too. `dict(report)` shows all."""

    def __init__(self, figures: Mapping[str, Any], text: str) -> None:
        super().__init__(figures)
        self._text = text.rstrip()

    def __repr__(self) -> str:
        return self._text
