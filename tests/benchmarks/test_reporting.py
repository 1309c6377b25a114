"""The statistics beside SciPy's, and the figures beside Matplotlib's, each on the same scores."""

import io
from types import SimpleNamespace

import numpy as np
import pandas
import pytest
from scipy import stats
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage

from harness.reporting.dendrograms import draw_dendrogram
from harness.reporting.summary import summarise


@pytest.mark.sizes(1, 4, 40)
def test_summary(race, size):
    keys = {"dataset": [f"d{i}" for i in range(size)], "method": list("abcdefghijklmnop"), "seed": range(5)}
    scores = pandas.MultiIndex.from_product(keys.values(), names=keys).to_frame(index=False)
    scores = scores.assign(track="default", variant="", status="ok")
    scores["micro_f1"] = np.random.default_rng(0).random(len(scores))
    about = {label: {"truth": True, "planted": True} for label in keys["dataset"]}
    run = SimpleNamespace(task="modules", scores=scores, info={"datasets": about})

    def with_scipy():
        for _, rows in scores.groupby("dataset"):
            table = rows.pivot(index="seed", columns="method", values="micro_f1")
            best = table.mean().idxmax()
            stats.t.interval(0.95, 4, table.mean(), table.sem())
            stats.ttest_rel(table.drop(columns=best), table[[best]])
            stats.rankdata(-table.mean())

    race("a report's statistics", "datasets", ours=lambda: summarise(run), peers={"pandas and SciPy": with_scipy})


@pytest.mark.sizes(30, 300, 3000)
def test_dendrogram(race, size):
    figures = pytest.importorskip("matplotlib.figure")
    merges = linkage(np.random.default_rng(0).random((size, 8)), "average")
    labels = fcluster(merges, 20, "maxclust")

    def with_matplotlib():
        figure = figures.Figure()
        tree, band = figure.subplots(2)
        band.imshow([labels[dendrogram(merges, no_labels=True, ax=tree)["leaves"]]], aspect="auto")
        figure.savefig(io.StringIO(), format="svg")

    def ours():
        return str(draw_dendrogram(merges, {"found": labels}))

    race("a report's dendrogram", "leaves", ours=ours, peers={"SciPy and Matplotlib": with_matplotlib})
