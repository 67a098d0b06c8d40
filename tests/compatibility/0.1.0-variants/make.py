"""How `saved` was made, by release 0.1.0's own program and Python package. It needs cbor2.

Usage: python make.py PROGRAM
"""

import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import cbor2
import numpy as np
import pandas as pd

import vvrkhs
from vvrkhs import kernels

assert vvrkhs.__version__ == "0.1.0"
HERE = Path(__file__).resolve().parent
SAVED = HERE / "saved"
random = np.random.default_rng(0)


def run(arguments):
    command = [sys.argv[1], *arguments.split()]
    return subprocess.run(command, cwd=SAVED, check=True, stdout=subprocess.PIPE).stdout


def fit(name, arguments, config="", **columns):
    """Fits with the program, and returns the stored form of the model."""
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(columns).to_csv(f"{folder}/rows.csv", index=False)
        Path(folder, "config.toml").write_text(config)
        run(f"fit {arguments} {folder}/rows.csv --config {folder}/config.toml -o {name}.vvr")
    (model,) = cbor2.loads((SAVED / f"{name}.vvr").read_bytes()[28:])["model"].values()
    return model.get("model", model)["v1"]


def models():
    a, b, noise = random.uniform(0, 4, 160), random.uniform(0, 4, 160), random.normal(size=160)
    quantile = "quantile --target y"

    rare = fit("rare", "classify --target y", a=a, b=b, y=(a + noise / 2 > 4.1).astype(int))
    assert "odds" in str(rare)
    trend = fit("trend", quantile, a=a, b=b, y=500 * a - 300 * b + np.sin(2 * a) + noise / 9)
    assert trend["mean"]["trend"]
    config = "[mean]\nrank = 20\nneighbours = 0"
    constant = fit("constant", quantile, config, a=a, b=b, y=np.sin(a) + noise / 3)
    assert constant["mean"]["spread"] == "constant"
    discrete = fit("discrete", quantile, a=a, b=b, y=np.clip(np.round(a + noise / 2), 0, 4))
    assert discrete["support"]["atoms"] == [0, 1, 2, 3, 4]
    skewed = fit("skewed", quantile, a=a, b=b, y=np.exp(a + noise / 2))
    assert skewed["mean"]["target"]["warp"]

    ridge = "ridge --length-scale 1 --lambda 0.0001 --target"
    a = random.permutation(6100) / 1024
    y = np.sin(a) + random.normal(0, 0.2, len(a))
    large = fit("large", f"{ridge} y", 'route = "conjugate_gradients"', a=a, y=y)
    assert large["function"]["expansion"]["centres"]["rows"] > 6000

    outputs = {f"y{j}": np.sin(a[:900] + j / 9) + random.normal(0, 0.2, 900) for j in range(8)}
    for output in outputs.values():
        output[random.uniform(size=900) < 0.1] = np.nan
    gaps = fit("gaps", f"{ridge} {','.join(outputs)} --coupling 0.5", a=a[:900], **outputs)
    assert 6000 < np.count_nonzero(gaps["support"][1]["data"]) < 900 * 8


def answers():
    for line in (HERE / "questions.txt").read_text().splitlines()[1:]:
        arguments, name = line.split(" > ")
        (SAVED / name).write_bytes(run(arguments))
    model = vvrkhs.load(SAVED / "skewed.vvr")
    draws = model.sample(pd.read_csv(HERE / "new.csv"), n_samples=4, random_state=7)
    (SAVED / "draws.json").write_text(json.dumps(draws.ravel().tolist()) + "\n")


def pickles():
    X = random.uniform(0, 4, (50, 2))
    y = np.sin(X[:, 0]) + random.normal(0, 0.2, 50)
    frame, labels = pd.DataFrame(X, columns=["a", "b"]), np.where(y > 0.3, "high", "low")
    scalar = (
        kernels.Gaussian([1.0, 2.0]) * kernels.Periodic(0.5, 3.0).on_columns([0])
        + 0.5 * kernels.Laplace() * kernels.Matern32() * kernels.Matern52()
        + kernels.RationalQuadratic(1.0, 2.0) * kernels.Polynomial(2) * kernels.Linear()
        + kernels.Brownian() * kernels.ChiSquared()
        + 1.0
    )
    operator = (
        kernels.Separable(kernels.Gaussian(), kernels.mixed_effect(2, 0.5))
        + kernels.Diagonal([kernels.Linear(), kernels.Matern32()])
        + kernels.CurlFree(2)
        + kernels.DivergenceFree(2)
        + kernels.DotProduct(2)
    )
    ridge, quantiles = vvrkhs.MultiTaskRidge, vvrkhs.InfiniteQuantileRegressor
    classifier, sets = vvrkhs.InfiniteCostClassifier, vvrkhs.InfiniteOneClassSVM
    anchors = kernels.Anchors.midpoints(5)
    objects = {
        "ridge": ridge().fit(frame, pd.DataFrame({"y": y, "z": y * y})),
        "tasks": ridge(coupling=0.5).fit(X, y, tasks=[3, 7] * 25),
        "updatable": ridge(updatable=True, rank=10).fit(X, y),
        "quantiles": quantiles(lower_bound=-3).fit(X[:30], y[:30]).calibrate(X[30:], y[30:]),
        "plain": quantiles(plain=True, kernel=scalar, anchors=anchors, lam=0.1).fit(X, y),
        "classifier": classifier(pos_label="high").fit(frame, labels),
        "sets": sets(nu=0.3).fit(X),
        "loaded": vvrkhs.load(HERE.parent / "0.1.0/saved/classify.vvr"),
        "unfitted": ridge(kernel=operator, lam=0.01),
        "scalar": scalar,
        "operator": operator,
    }
    objects["learned"] = objects["ridge"].kernel_
    for name, value in objects.items():
        (SAVED / f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=4))
    sys.path.insert(0, str(HERE))
    from program import ask

    (SAVED / "pickles.json").write_text(json.dumps(ask()) + "\n")


SAVED.mkdir()
models()
answers()
pickles()
