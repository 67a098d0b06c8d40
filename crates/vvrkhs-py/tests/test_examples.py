"""The examples run, and so does the code in the README."""

import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

CRATE = Path(__file__).parents[1]


@pytest.mark.parametrize("name", ["ridge", "quantiles", "classes", "level_sets"])
def test_an_example_ends_in_a_figure(name, monkeypatch):
    shown = []
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gcf()))
    runpy.run_path(CRATE / "examples" / f"{name}.py")
    plt.close()
    assert all(axes.has_data() for axes in shown[0].axes)


def test_the_quick_start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, names = (
        re.findall(r"```python\n(.*?)```", (CRATE / "README.md").read_text("utf-8"), re.S),
        {},
    )
    exec(code[0], names)
    assert names["bands"].shape == (2, 3)
