"""Model files, among Python processes and with the `vvrkhs` program."""

import io
import os
import pickle
import subprocess

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import scores, table, table_for
from numpy.testing import assert_array_equal

import vvrkhs


def program(*arguments, stderr=None):
    command = [os.environ.get("VVRKHS_PROGRAM", "vvrkhs"), *map(str, arguments)]
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, stderr=stderr, text=True
    ).stdout


def predictions(model, data):
    return pd.read_csv(io.StringIO(program("predict", model, data)))


@pytest.mark.parametrize("keep_rows", [False, True])
def test_a_pickle_holds_training_rows_only_on_request(keep_rows):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(80, 3)), columns=["a", "b", "c"])
    y = np.exp(X.a + 0.3 * random.normal(size=80))
    model = vvrkhs.InfiniteQuantileRegressor(keep_rows=keep_rows).fit(X, y)
    model.explain(X[:5])
    saved = pickle.dumps(model)
    cells = np.append(X, y)
    written = [cell.tobytes() for cell in np.append(cells, cells.byteswap())]
    assert any(cell in saved for cell in written) == keep_rows


def test_python_and_the_program_read_what_python_saves(estimator, tmp_path):
    X, y = table_for(estimator, 50)
    X = pd.DataFrame(X, columns=["a", "b", "c"])
    estimator.fit(X, pd.Series(y, name="target")).save(tmp_path / "model")
    loaded = vvrkhs.load(tmp_path / "model")
    assert (type(loaded), loaded.report_) == (type(estimator), estimator.report_)
    assert_array_equal(scores(loaded, X), scores(estimator, X))

    X[["c", "a", "b"]].to_csv(tmp_path / "data.csv", index=False)
    theirs = predictions(tmp_path / "model", tmp_path / "data.csv")
    ours = getattr(estimator, "predict_level", estimator.predict)(X)
    assert_array_equal(theirs.iloc[:, 1 if theirs.shape[1] == 3 else 0], ours)


def test_python_reads_the_programs_categories_dates_and_gaps(tmp_path):
    X, y = table(60)
    data, model = tmp_path / "data.csv", tmp_path / "model"
    frame = pd.DataFrame(
        {
            "size": np.where(np.arange(60) % 7, X[:, 0], np.nan),
            "colour": ["red", "green", "blue"] * 20,
            "day": pd.date_range("2020-01-01", periods=60),
            "state": np.where(y > 0, "ill", "well"),
        }
    )
    frame.to_csv(data, index=False)
    options = ["--positive", "ill", "--length-scale", 5, "--lambda", 0.01, "--quiet"]
    program("fit", "classify", data, "--target", "state", "-o", model, *options)
    loaded, expected = vvrkhs.load(model), predictions(model, data)
    assert (loaded.classes_.tolist(), loaded.pos_label_) == (["ill", "well"], "ill")
    for rows in (frame, pl.read_csv(data, try_parse_dates=True), frame.to_numpy()[:, :3]):
        with pytest.warns(UserWarning, match="size"):
            assert_array_equal(loaded.predict_proba(rows)[:, 0], expected["probability"])
    with pytest.raises(ValueError, match="colour"):
        loaded.predict(frame.drop(columns="colour"))


@pytest.mark.parametrize("labels", [(False, True), (-3, 7), (1.0, 2.0), ("1", "2")])
def test_labels_keep_their_type(labels, tmp_path):
    X, y = table(20)
    model = vvrkhs.InfiniteCostClassifier(length_scale=1, lam=0.1)
    model.fit(X, np.where(y > 0, *labels)).save(tmp_path / "model")
    assert repr(vvrkhs.load(tmp_path / "model").classes_.tolist()) == repr(list(labels))


@pytest.mark.filterwarnings("error")
def test_tasks_keep_their_labels(tmp_path):
    (X, y), tasks = table(20), [1, 5] * 10
    model = vvrkhs.MultiTaskRidge().fit(X, y, tasks=tasks)
    model.save(tmp_path / "model")
    loaded = vvrkhs.load(tmp_path / "model")
    assert_array_equal(loaded.predict(X, tasks=tasks), model.predict(X, tasks=tasks))


def test_bad_files_raise_ordinary_errors(tmp_path):
    path, model = tmp_path / "model", vvrkhs.MultiTaskRidge().fit(*table(20))
    with pytest.raises(FileNotFoundError, match="model"):
        vvrkhs.load(path)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        model.save(tmp_path / "nowhere" / "model")
    model.save(path)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut short"):
        vvrkhs.load(path)
