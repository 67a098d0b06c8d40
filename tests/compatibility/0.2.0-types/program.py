"""Models of 0.2.0 read typed columns as they did, though new ones read them otherwise."""

import datetime
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import vvrkhs

SAVED = Path(__file__).parent / "saved"
ROWS = np.arange(30)
Y = np.sin(ROWS / 4) + ROWS % 3 + ROWS % 2
FRAME = pd.DataFrame(
    {
        "wait": pd.to_timedelta(ROWS % 11, "h"),
        "at": [datetime.time(row % 13, 30) for row in ROWS],
        "grade": pd.Categorical.from_codes(ROWS % 3, ["low", "middle", "high"], ordered=True),
        "dish": [f"{['hot', 'cold'][row % 2]} chicken salad {row // 2}" for row in ROWS],
    }
)
FRAMES = {
    "pandas": FRAME,
    "polars": pl.from_pandas(FRAME),
    "array": (ROWS * 86_400).astype("datetime64[s]")[:, None],
}


def program(*arguments: object) -> str:
    command = [os.environ.get("VVRKHS_PROGRAM", "vvrkhs"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def written() -> list[float]:
    lines = program("predict", SAVED / "rows.vvr", SAVED / "rows").splitlines()
    return [float(line) for line in lines[1:]]


if __name__ != "program":
    answers = json.loads((SAVED / "answers.json").read_text())
    np.testing.assert_allclose(written(), answers["rows"], atol=1e-9)
    with tempfile.TemporaryDirectory() as folder:
        for name, X in FRAMES.items():
            vvrkhs.load(SAVED / f"{name}.vvr").save(again := Path(folder) / name)
            for path in (SAVED / f"{name}.vvr", again):
                np.testing.assert_allclose(vvrkhs.load(path).predict(X), answers[name], atol=1e-9)
