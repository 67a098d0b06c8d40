"""The files through which the Rust driver hands a problem to a peer and reads its answer.

A matrix file holds its two sizes as 64-bit integers, then its rows as doubles, all little-endian.
"""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

THREADS = 2


def read_matrix(path: Path) -> Array:
    rows, columns = np.fromfile(path, dtype="<u8", count=2)
    return np.fromfile(path, dtype="<f8", offset=16).reshape(rows, columns)


def write_matrix(path: Path, values: Array) -> None:
    matrix = np.asarray(values, dtype="<f8").reshape(len(values), -1)
    path.write_bytes(np.array(matrix.shape, dtype="<u8").tobytes() + matrix.tobytes())


def cpu_seconds() -> float:
    """Processor time of this process and of the workers that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def peak_megabytes() -> float:
    """The most memory this process has held. (getrusage would count the driver's as well.)"""
    kibibytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes[0]) * 1024 / 1e6


@dataclass
class Problem:
    """Training rows and test inputs. The test targets stay with the driver, which scores."""

    x: Array
    y: Array
    x_test: Array
    figures: dict[str, float] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Problem":
        x, y, x_test = (read_matrix(folder / f"{name}.f64") for name in ("x", "y", "x_test"))
        return cls(x, y, x_test)

    @contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Record the wall and processor seconds of a phase, "fit" or "predict"."""
        wall, cpu = time.perf_counter(), cpu_seconds()
        yield
        self.figures[f"{phase}_seconds"] = time.perf_counter() - wall
        self.figures[f"{phase}_cpu_seconds"] = cpu_seconds() - cpu
        self.figures[f"{phase}_megabytes"] = peak_megabytes()

    def answer(self, folder: Path, predictions: Array) -> None:
        write_matrix(folder / "predictions.f64", predictions)
        (folder / "figures.json").write_text(json.dumps(self.figures))
