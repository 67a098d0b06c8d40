"""Time the program on a folder of Parquet files: parquet.py PROGRAM ROWS FOLDER."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from exchange import write_matrix

FILE_ROWS = 250_000
INPUTS = [f"x{j}" for j in range(10)]


def rows(count: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    x = random.normal(size=(count, len(INPUTS)))
    y = np.sin(x[:, 0] * x[:, 1]) + np.abs(x[:, 2]) + x[:, 3] / 2 + random.normal(0, 0.3, count)
    return pd.DataFrame(x, columns=INPUTS).assign(y=y)


def main(program: str, count: str, results: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        train, model = Path(folder, "train"), f"{folder}/model.vvr"
        train.mkdir()
        for start in range(0, int(count), FILE_ROWS):
            part = rows(min(FILE_ROWS, int(count) - start), seed=start + 1)
            part.to_parquet(train / f"{start:09}.parquet")
        rows(5000, seed=0).to_parquet(f"{folder}/test.parquet")

        began = time.perf_counter()
        fit = [program, "fit", "ridge", train, "--target", "y", "-o", model, "--threads", "2"]
        _, status, usage = os.wait4(subprocess.Popen(fit).pid, 0)
        figures = {"seconds": time.perf_counter() - began, "megabytes": usage.ru_maxrss / 1e3}
        if status:
            sys.exit("the fit failed")
        predict = [program, "predict", model, f"{folder}/test.parquet", "-o", f"{folder}/y.parquet"]
        subprocess.run(predict, check=True)
        errors = pd.read_parquet(f"{folder}/y.parquet")["y"] - rows(5000, seed=0)["y"]
    write_matrix(Path(results) / "predictions.f64", errors.to_numpy())
    (Path(results) / "figures.json").write_text(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
