"""The JCED paper's figures 2 to 7, as measured: one panel for each table, and one for the mean."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from benchmarks.experiments import grid
from benchmarks.experiments.summary import F1, SECONDS, Summary
from cellsift.support.arrays import Floats
from cellsift.support.atomic import atomic_path

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555")
_MARKERS = "os^Dv"


def draw_all(summary: Summary, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, variants, measure in (
        ("grouping", grid.GROUPING, F1),
        ("clustering", grid.CLUSTERING, F1),
        ("sampling", grid.SAMPLING, F1),
        ("detectors", grid.DETECTORS, F1),
        ("time", grid.DETECTORS, SECONDS),
    ):
        seeds = summary.shared_seeds(variants.values(), max(grid.BUDGETS))
        curves = {
            label: np.array([summary.means(variant, k, None, seeds) for k in grid.BUDGETS])
            for label, variant in variants.items()
        }
        figure = _draw(summary.tables, curves, measure, grid.BUDGETS, "labelled rows")
        _save(figure, folder / f"{name}.png")
    curves = {
        label: np.array([summary.means(variant, grid.RATE_LABELS, rate) for rate in grid.RATES])
        for label, variant in grid.DETECTORS.items()
    }
    figure = _draw(summary.tables, curves, F1, grid.RATES, "cells wrong, %")
    _save(figure, folder / "error_rates.png")


def _draw(
    tables: list[str], curves: Mapping[str, Floats], measure: int, xs: Sequence[int], x_name: str
) -> Figure:
    """Each curve is points by tables by measures."""
    rows = len(tables) // 3 + 1
    figure = Figure(figsize=(9, 2.5 * rows + 0.5), layout="constrained")
    panels = figure.subplots(rows, 3, sharex=True, sharey=True, squeeze=False).ravel()
    for (label, curve), colour, marker in zip(curves.items(), _COLOURS, _MARKERS, strict=False):
        measured = ~np.isnan(curve[:, 0, measure])
        ys = curve[measured, :, measure]
        style = {"color": colour, "marker": marker, "linestyle": "-" if measured.all() else ":"}
        for panel, y in zip(panels, [*ys.T, ys.mean(axis=1)], strict=False):
            panel.plot(np.array(xs)[measured], y, label=label, markersize=4, **style)
    for panel, title in zip(panels, [*tables, "mean"], strict=False):
        panel.set(title=title, xticks=xs, yscale="log" if measure == SECONDS else "linear")
        panel.grid(color="#e4e4e4")
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(x_name)
    figure.supylabel("CPU seconds" if measure == SECONDS else "F1")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    return figure


def _save(figure: Figure, path: Path) -> None:
    """With a small palette, since the files are kept in the repository."""
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=100)
    with atomic_path(path) as draft:
        image = Image.open(drawn).convert("RGB")
        image.quantize(64, Image.Quantize.FASTOCTREE).save(draft, optimize=True)
