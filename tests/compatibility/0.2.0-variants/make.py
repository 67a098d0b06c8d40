"""How `saved` was made, by release 0.2.0's own Python package. It needs cbor2.

Each assertion checks that the data led to the stored form that the model is here for.
"""

import json
import pickle
import tempfile
import warnings
from pathlib import Path
from typing import Any

import cbor2
import numpy as np
import pandas as pd
from program import SAVED, questions, settings

import vvrkhs
from vvrkhs import InfiniteCostClassifier as Classifier
from vvrkhs import InfiniteExpectileRegressor as Expectiles
from vvrkhs import InfiniteOneClassSVM as LevelSets
from vvrkhs import InfiniteQuantileRegressor as Quantiles
from vvrkhs import MultiTaskRidge as Ridge
from vvrkhs import kernels

assert vvrkhs.__version__ == "0.2.0"
warnings.simplefilter("ignore", UserWarning)
ANSWERS: dict[str, dict[str, Any]] = {}


def fields(tree: Any, key: str) -> list[Any]:
    """Every value of that name in a stored form, unless it is empty or false."""
    if isinstance(tree, dict):
        return ([tree[key]] if tree.get(key) else []) + fields(list(tree.values()), key)
    if isinstance(tree, list):
        return [found for part in tree for found in fields(part, key)]
    return []


def keep(name: str, model: Any, *holding: str) -> Any:
    """Pickles a model that holds these fields, notes its answers, and returns its stored form."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.vvr"))
        stored = cbor2.loads(Path(folder, "model.vvr").read_bytes()[28:])["model"]
    for key in holding:
        assert fields(stored, key), f"{name} has no {key}"
    (SAVED / f"{name}.pickle").write_bytes(pickle.dumps(model, protocol=4))
    ANSWERS[name] = {}
    for question, ask in questions(name, model).items():
        try:
            ANSWERS[name][question] = np.asarray(ask()).tolist()
        except (AttributeError, TypeError, ValueError) as refusal:
            print(f"{name} has no {question}: {refusal}")
    return stored


def rows(count: int, seed: int = 0) -> tuple[Any, Any, Any]:
    """Inputs, a smooth function of them, and standard noise."""
    random = np.random.default_rng(seed)
    x = random.uniform(0, 4, (count, 2))
    return x, np.sin(1.5 * x[:, 0]) + 0.3 * x[:, 1], random.normal(size=count)


def frame(count: int) -> tuple[pd.DataFrame, Any]:
    x, smooth, noise = rows(count, seed=1)
    colour = np.array(["red", "green", "blue", None])[np.arange(count) * 7 % 11 % 4]
    day = pd.date_range("2020-01-01", periods=count, freq="2D")
    table = pd.DataFrame({"a": x[:, 0], "colour": colour, "day": day})
    table.loc[::9, "a"] = np.nan
    drift = np.sin(np.arange(count) / 12) + (day.day_of_week >= 5)
    return table, np.asarray(smooth - 0.3 * x[:, 1] + (colour == "red") + drift + noise / 5)


def largest_shares(stored: Any) -> Any:
    """Of a task's own process, the factors and the pool."""
    return np.max(fields(stored, "shares")[0], axis=(0, 1))


def ridges() -> None:
    x, smooth, noise = rows(50)
    y = smooth + noise / 5
    keep("ridge", Ridge().fit(x, y))
    keep("ridge-warped", Ridge().fit(x, np.exp(2 * y)), "warp")
    keep("ridge-monotone", Ridge(monotonic_cst=[0, 1]).fit(x, y), "shape")
    keep("ridge-groups", Ridge().fit(x, y, groups=np.arange(50) // 5), "has_groups")
    keep("ridge-precisions", Ridge(weight_kind="precisions").fit(x, y, 0.2 + x[:, 0]))
    keep("ridge-shared-kernel", Ridge(coupling=0.5).fit(x, np.c_[y, smooth**2]))
    keep("ridge-stated", Ridge(kernel=kernels.Gaussian(1.0), lam=1e-3).fit(x, y))
    keep("ridge-frame", Ridge().fit(*frame(70)))
    keep("ridge-frame-time", Ridge(time="day").fit(*frame(70)))


def with_neighbours() -> None:
    """A small budget allows few centres, which brings in neighbours and keeps files small."""
    x, smooth, noise = rows(600)
    y = smooth + np.sin(4 * x[:, 0]) * np.sin(4 * x[:, 1]) + noise / 20
    for name, kind, target in (
        ("ridge", Ridge, y),
        ("quantiles", Quantiles, y),
        ("two-classes", Classifier, y > 0.6),
        ("three-classes", Classifier, np.digitize(y, [0.1, 1.1])),
    ):
        model = kind(max_memory=2**21).fit(x, target).set_params(max_memory=None)
        keep(f"{name}-neighbours", model, "local")


def joint_ridges() -> None:
    random = np.random.default_rng(2)
    x, smooth, _ = rows(40)
    y = np.outer(smooth, [1, -0.8, 0.6, 1.2]) + random.normal(0, 0.4, (40, 4))
    assert largest_shares(keep("ridge-factors", Ridge().fit(x, y), "factors"))[1] > 0.3

    x, smooth, _ = rows(60)
    y = np.c_[smooth, -smooth, 2 * smooth + 1] + random.normal(0, 0.05, (60, 3))
    y[x[:, 0] > 1.6, 2] = np.nan
    stored = keep("ridge-follower", Ridge().fit(x, y), "factors", "incomplete_inputs")
    loadings = np.reshape(fields(stored, "factors")[0][1]["data"], (3, -1))
    assert (loadings[:, -2] != 0).tolist() == [False, False, True], "the last factor is its own"

    x, smooth, noise = rows(48)
    tasks = np.arange(48) % 6
    pooled = Ridge().fit(x, smooth + tasks / 4 + noise / 8, tasks=tasks)
    assert largest_shares(keep("ridge-pool", pooled, "pool"))[2] > 0.3


def quantiles() -> None:
    x, smooth, noise = rows(50)
    y = smooth + (0.1 + x[:, 1] / 10) * noise
    later, later_smooth, later_noise = rows(40, seed=3)
    keep("quantiles", Quantiles().fit(x, y), "process")
    keep("quantiles-warped", Quantiles(lower_bound=0).fit(x, np.exp(2 * y)), "warp")
    keep("quantiles-monotone", Quantiles(monotonic_cst=[0, 1]).fit(x, y), "shape", "ordered")
    keep("quantiles-groups", Quantiles().fit(x, y, groups=np.arange(50) // 5), "has_groups")
    calibrated = Quantiles().fit(x, y).calibrate(later, later_smooth + later_noise / 2)
    keep("quantiles-calibrated", calibrated)
    keep("quantiles-joint", Quantiles().fit(x, np.c_[y, noise / 3 - smooth]), "copula", "joint")
    keep("quantiles-frame-time", Quantiles(time="day").fit(*frame(70)))
    keep("expectiles", Expectiles().fit(x, y))
    keep("expectiles-frame", Expectiles().fit(*frame(70)))

    x, smooth, noise = rows(100)
    amounts = np.where(smooth + noise / 2 > 0.3, np.exp(smooth + rows(100, seed=4)[2] / 3), 0)
    keep("quantiles-point-mass", Quantiles().fit(x, amounts), "masses")
    keep("quantiles-whole", Quantiles().fit(x, np.round(4 * smooth + noise)), "whole")
    keep("quantiles-discrete", Quantiles().fit(x, np.round(smooth + noise / 3)), "atoms")


def classifiers() -> None:
    (x, smooth, noise), (later, later_smooth, later_noise) = rows(60), rows(60, seed=3)
    score, later_score = smooth + noise / 3, later_smooth + later_noise / 2
    for name, edges in (("two-classes", [0.6]), ("three-classes", [0.1, 1.1])):
        labels = np.array(["low", "mid", "high"])
        model = Classifier().fit(x, labels[np.digitize(score, edges)])
        keep(name, model)
        model.calibrate(later, labels[np.digitize(later_score, edges)])
        keep(f"{name}-calibrated", model, "correction" if len(edges) == 1 else "conformal")
    keep("two-classes-monotone", Classifier(monotonic_cst=[0, 1]).fit(x, score > 0.6), "shape")
    grouped = Classifier().fit(x, score > 0.6, groups=np.arange(60) // 5)
    keep("two-classes-groups", grouped, "has_groups")
    table, y = frame(70)
    keep("two-classes-frame-time", Classifier(time="day").fit(table, y > 0.7))
    keep("three-classes-frame", Classifier().fit(table, np.digitize(y, [0.2, 1.2])))


def others() -> None:
    x, smooth, noise = rows(50)
    keep("level-sets", LevelSets(nu=0.3).fit(x), "relations")
    keep("level-sets-calibrated", LevelSets(contaminated=True).fit(x).calibrate(rows(40, 3)[0]))
    keep("level-sets-frame", LevelSets().fit(frame(70)[0]))
    curves = np.sin(x[:, :1] + np.arange(3) / 2) + noise[:, None] / 10
    keep("curves", vvrkhs.CurveRegressor(grid=[0, 0.5, 1]).fit(x, curves))
    # A loss cannot be pickled apart from its module, and a model file leaves it out.
    own = vvrkhs.InfiniteTaskRegressor(loss=lambda t, y, u: ((u - t * y) ** 2, 2 * (u - t * y)))
    with tempfile.TemporaryDirectory() as folder:
        own.fit(x, smooth + noise / 5).save(Path(folder, "own.vvr"))
        keep("own-loss", vvrkhs.load(Path(folder, "own.vvr")))


def unfitted() -> None:
    models = [
        Ridge(monotonic_cst=[1, 0], random_state=3),
        Quantiles(lower_bound=-1.0, discrete=False),
        Classifier(pos_label=1),
        LevelSets(nu=0.2, contaminated=True),
        Expectiles(anchors=8),
        vvrkhs.CurveRegressor(grid=[0, 2]),
        vvrkhs.InfiniteTaskRegressor(lam=0.01),
    ]
    (SAVED / "unfitted.pickle").write_bytes(pickle.dumps(models, protocol=4))
    (SAVED / "unfitted.json").write_text(json.dumps([settings(model) for model in models]) + "\n")


SAVED.mkdir()
for make in (ridges, with_neighbours, joint_ridges, quantiles, classifiers, others, unfitted):
    make()
(SAVED / "answers.json").write_text(json.dumps(ANSWERS) + "\n")
