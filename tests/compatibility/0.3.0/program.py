"""What 0.3.0 added to the Python package, as a user would write it, and the pickles of format 3.

Each case is fitted anew, to show that its calls still work. The release's own pickle of it must
give the release's answers, also once today's code has pickled or saved it again.
"""

import json
import os
import pickle
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import vvrkhs
from vvrkhs import InfiniteCostClassifier as Classifier
from vvrkhs import InfiniteQuantileRegressor as Quantiles
from vvrkhs import MultiTaskRidge as Ridge

HERE = Path(__file__).parent
# Spreads come from factors in single precision, which each processor rounds in its own way.
TOLERANCE = 1e-4


def table(name, **options):
    return pd.read_csv(HERE / f"{name}.csv", **options)


def numbers(rows):
    """Inputs between 0 and 4, a smooth function of them, and standard noise."""
    random = np.random.default_rng(rows)
    x = random.uniform(0, 4, (rows, 2))
    return x, np.sin(1.5 * x[:, 0]) + 0.3 * x[:, 1], random.normal(size=rows)


NEW = np.array([[0.3, 1.1], [1.7, 3.6], [np.nan, 0.2], [6.0, -1.5]])
SITES = pd.DataFrame({"x": [1.5, 8.0, np.nan], "site": ["north", "never seen", "east"]})


def means(model, x=NEW):
    return [model.predict(x), model.predict_std(x), model.explain(x), model.feature_importances_]


def distribution(model, x=NEW):
    return [
        model.predict(x, quantiles=[0.001, 0.3, 0.9]),
        model.predict_mean(x),
        model.sample(x, n_samples=2, random_state=5),
        model.predict_total(x, quantiles=[0.1, 0.8]),
    ]


def probabilities(model):
    return [model.predict_proba(NEW), model.explain(NEW)]


def ridges():
    x, smooth, noise = numbers(60)
    y = smooth + noise / 5
    yield "ridge-warped", Ridge().fit(x, np.exp(2 * y)), means
    yield "ridge-groups", Ridge().fit(x, y, groups=np.arange(60) // 5), means
    several = np.c_[y, noise / 9 - smooth, np.where(x[:, 0] > 2, np.nan, 2 * smooth)]
    yield (
        "ridge-several",
        Ridge().fit(x, several),
        lambda model: [*means(model), model.predict_cov(NEW[:2]), model.task_correlations_],
    )
    tasks = np.arange(60) % 6
    yield (
        "ridge-tasks",
        Ridge().fit(x, y + tasks / 4, tasks=tasks),
        lambda model: [model.predict_std(NEW, tasks=[0, 3, 5, 1]), model.predict(NEW)],
    )


def patterns():
    """Enough rows for several cells, with a rule, a contrast, codes and a cycle to find."""
    x, smooth, noise = numbers(400)
    random = np.random.default_rng(1)
    gap, code = random.normal(size=400), random.integers(0, 25, 400)
    step = random.uniform(0, 100, 400)
    rule = (x[:, 0] > 3) & (x[:, 1] < 1)
    y = smooth + 8 * rule + gap + random.normal(size=25)[code] + np.sin(step) + noise / 5
    wide = np.c_[x, x[:, 1] + gap / 100, code, step]
    new = [[3.5, 0.5, 0.51, 3, 17.0], [1.0, 2.0, 1.99, 11, 140.0], [2.0, 3.0, 3.0, 77, 50.0]]
    yield "ridge-patterns", Ridge().fit(wide, y), lambda model: means(model, np.array(new))


def quantiles():
    x, smooth, noise = numbers(120)
    modes = smooth + 3 * np.sign(noise) + noise / 3
    amounts = np.where(smooth + noise > 0.6, np.exp(smooth + np.sin(99 * noise)), 0)
    yield "quantiles-modes", Quantiles().fit(x, modes), distribution
    yield "quantiles-hurdle", Quantiles(monotonic_cst=[0, 1]).fit(x, amounts), distribution
    flagged = np.c_[x[:, 0], x[:, 1] > 3.2]
    yield (
        "quantiles-noisy-flag",
        Quantiles().fit(flagged, np.sin(x[:, 0]) + noise * np.where(flagged[:, 1], 30, 0.1)),
        lambda model: distribution(model, np.array([[1.0, 0.0], [2.0, 1.0]])),
    )
    yield "quantiles-joint", Quantiles().fit(x[:50], np.c_[smooth, modes][:50]), distribution
    yield (
        "expectiles",
        vvrkhs.InfiniteExpectileRegressor().fit(x, smooth + noise / 4),
        lambda model: [model.predict(NEW, expectiles=[0.1, 0.9])],
    )


def others():
    x, smooth, noise = numbers(70)
    score = smooth + noise / 3
    yield "two-classes", Classifier().fit(x, score > 0.6), probabilities
    yield "three-classes", Classifier().fit(x, np.digitize(score, [0.1, 1.1])), probabilities
    yield (
        "level-sets",
        vvrkhs.InfiniteOneClassSVM().fit(table("lives")[["x", "site"]]),
        lambda model: [model.predict_level(SITES), model.explain(SITES)],
    )
    yield (
        "curves",
        vvrkhs.CurveRegressor(grid=[0, 0.5, 1]).fit(x, np.sin(score[:, None] + np.arange(3))),
        lambda model: [model.predict(NEW, theta=[0.25, 0.8])],
    )


def tables():
    lives, policies, jobs = table("lives"), table("policies"), table("jobs")
    yield (
        "survival",
        vvrkhs.SurvivalRegressor().fit(
            lives[["x", "site"]], lives["years"], event=lives["died"], entry=lives["entry"]
        ),
        lambda model: [
            model.predict_survival(SITES, [1, 3]),
            model.predict_hazard(SITES, [2]),
            model.predict_quantiles(SITES, [0.2]),
            model.importance(at=2),
        ],
    )
    yield (
        "survival-whole",
        vvrkhs.SurvivalRegressor().fit(lives[["x"]], np.ceil(lives["years"]), event=lives["died"]),
        lambda model: [model.predict_survival(SITES[["x"]], [1, 2.5]), model.predict(SITES[["x"]])],
    )
    quotes = SITES.assign(weight=[0.1, 1, 5])
    yield (
        "exposure",
        Quantiles(exposure="weight").fit(policies[list(quotes)], policies["cost"]),
        lambda model: [*distribution(model, quotes), model.effect("x")["factors"]],
    )
    jobs = jobs.assign(title=jobs["title"].mask(jobs.index % 9 == 0, "head of the bakers"))
    titles = pd.DataFrame({"title": ["Chief Pilot", "head of the bakers", "senoir nurse", "?"]})
    yield "text", Ridge().fit(jobs[["title"]], jobs["pay"]), lambda model: means(model, titles)

    sales = table("sales", parse_dates=["day"])
    yield (
        "panel",
        Quantiles(time="day").fit(sales[["day", "site"]], sales["sold"]),
        lambda model: [
            *distribution(model, model.future(2)),
            model.predict_total(model.future(7), [0.1, 0.9], by="site"),
        ],
    )

    def typed(rows):
        return pd.DataFrame(
            {
                "at": pd.date_range("2021-03-24", periods=rows, freq="5h", tz="Europe/Paris"),
                "wait": pd.to_timedelta(np.arange(rows) * 7 % 11, "min"),
                "size": pd.Categorical.from_codes(np.arange(rows) % 3, list("SML"), ordered=True),
            }
        )

    rows = typed(60)
    y = np.sin(rows["at"].dt.hour / 4) + rows["wait"].dt.seconds / 600 + rows["size"].cat.codes
    yield "types", Ridge().fit(rows, y + numbers(60)[2] / 9), lambda m: means(m, typed(64)[-6:])


def copies(path):
    model = pickle.loads(path.read_bytes())
    yield "as it was pickled", model
    yield "pickled again", pickle.loads(pickle.dumps(model))
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.vvr"))
        yield "saved and loaded", vvrkhs.load(Path(folder, "model.vvr"))


def check(name, today, ask):
    pickled, answers = HERE / "saved" / f"{name}.pickle", HERE / "saved" / f"{name}.pickle.json"
    anew = [np.asarray(answer).tolist() for answer in ask(today)]
    if os.environ.get("VVRKHS_FREEZE") == HERE.name:
        pickled.write_bytes(pickle.dumps(today, protocol=4))
        answers.write_text(json.dumps(anew) + "\n")
    for route, model in copies(pickled):
        what = f"{name}, {route}"
        for answer, then in zip(ask(model), json.loads(answers.read_text()), strict=True):
            np.testing.assert_allclose(answer, then, TOLERANCE, TOLERANCE, err_msg=what)


with warnings.catch_warnings():
    # Far rows, gaps and unseen categories are asked about on purpose.
    warnings.simplefilter("ignore", UserWarning)
    for cases in (ridges, patterns, quantiles, others, tables):
        for case in cases():
            check(*case)
