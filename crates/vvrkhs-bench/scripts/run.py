"""Run one peer on one problem: run.py MODULE.FUNCTION FOLDER."""

import importlib
import sys
from pathlib import Path

from exchange import Problem

if __name__ == "__main__":
    module, function = sys.argv[1].split(".")
    folder = Path(sys.argv[2])
    problem = Problem.read(folder)
    problem.answer(folder, getattr(importlib.import_module(module), function)(problem))
