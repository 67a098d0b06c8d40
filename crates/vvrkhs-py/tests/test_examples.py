"""The examples run, and so does the code in the README."""

import re
import runpy
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import vvrkhs

CRATE = Path(__file__).parents[1]
SAMPLES = "crates/vvrkhs-cli/samples"
PROGRAMS = sorted(CRATE.parents[1].glob("tests/compatibility/[0-9]*/program.py"))
assert PROGRAMS


@pytest.mark.parametrize(
    "name", ["ridge", "quantiles", "classes", "level_sets", "survival", "claims"]
)
def test_an_example_ends_in_a_figure(name, monkeypatch):
    shown = []
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gcf()))
    runpy.run_path(CRATE / "examples" / f"{name}.py")
    plt.close()
    assert all(axes.has_data() for axes in shown[0].axes)


@pytest.mark.parametrize("folder", [CRATE, CRATE.parents[1]])
def test_a_quick_start_saves_a_model(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(CRATE.parents[1] / SAMPLES, SAMPLES)
    exec(re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text("utf-8"), re.S)[0], {})
    (saved,) = tmp_path.glob("*.vvr")
    assert isinstance(vvrkhs.load(saved), vvrkhs.InfiniteQuantileRegressor)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.parent.name)
def test_programs_written_against_each_release(program):
    runpy.run_path(program)


def test_the_tutorial_ends_with_a_model_that_explains_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    shutil.copytree(CRATE.parents[1] / SAMPLES, SAMPLES)
    page, names = (CRATE.parents[1] / "docs/tutorial.md").read_text("utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    plt.close("all")
    assert names["covered"].mean() > 0.8
    assert vvrkhs.load("mass.vvr").explain(names["X_test"]).shape == (len(names["X_test"]), 8)
