"""Draw the panels that the Rust driver describes: draw.py PANELS.json FIGURE.svg."""

import json
import sys
from pathlib import Path

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def draw_panel(axes: Axes, panel: dict) -> None:
    for mark in panel["marks"]:
        shade = mark["shade"]
        colour = None if shade is None else colormaps["viridis"](0.9 * shade)
        x, y, label = mark["x"], mark["y"], mark["label"]
        match mark["style"]:
            case "Line":
                axes.plot(x, y, color=colour, label=label, linewidth=1.3)
            case "Dashes":
                axes.plot(x, y, "--", color=colour or "grey", label=label, linewidth=1)
            case "Points":
                axes.scatter(x, y, 12, color=colour or "black", label=label, lw=0, zorder=3)
            case "Ticks":
                axes.plot(x, y, "|", color="crimson", label=label)
            case {"Boundary": values}:
                grid = [values[row : row + len(x)] for row in range(0, len(values), len(x))]
                axes.contour(x, y, grid, [0.0], colors=[colour], linewidths=1.3)
                axes.plot([], [], color=colour, label=label)
    axes.set(title=panel["title"], xlabel=panel["x_label"], ylabel=panel["y_label"])
    if panel["logarithmic"]:
        axes.set(xscale="log", yscale="log")
    axes.spines[["top", "right"]].set_visible(False)
    if any(mark["label"] for mark in panel["marks"]):
        axes.legend(fontsize="small", framealpha=0.85, edgecolor="none")


if __name__ == "__main__":
    panels = json.loads(Path(sys.argv[1]).read_text())
    figure = Figure((4.8 * len(panels), 4), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        draw_panel(axes, panel)
    figure.savefig(sys.argv[2], metadata={"Date": None})
