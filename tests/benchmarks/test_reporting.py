"""The statistics beside SciPy's, and the figures beside Matplotlib's, each on the same scores."""

import io
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas
import pytest
from scipy import stats
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage

from harness.reporting.dendrograms import draw_dendrogram
from harness.reporting.summary import summarise


@pytest.mark.parametrize("datasets", [4, 40])
def test_summary(race, datasets):
    keys = {"dataset": [f"d{i}" for i in range(datasets)], "method": list("abcdefghijklmnop"), "seed": range(5)}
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

    race(f"summary of {datasets} datasets", ours=lambda: summarise(run), peers={"pandas, SciPy": with_scipy}, rounds=3)


@pytest.mark.parametrize("leaves", [300, 3000])
def test_dendrogram(race, leaves):
    figures = pytest.importorskip("matplotlib.figure")
    merges = linkage(np.random.default_rng(0).random((leaves, 8)), "average")
    labels = fcluster(merges, 20, "maxclust")

    def with_matplotlib():
        figure = figures.Figure()
        tree, band = figure.subplots(2)
        band.imshow([labels[dendrogram(merges, no_labels=True, ax=tree)["leaves"]]], aspect="auto")
        figure.savefig(io.StringIO(), format="svg")

    def ours():
        return str(draw_dendrogram(merges, {"found": labels}))

    race(f"dendrogram of {leaves} leaves", ours=ours, peers={"SciPy, Matplotlib": with_matplotlib}, rounds=3)


def test_imports(race):
    pytest.importorskip("matplotlib")

    def importing(names):
        return lambda: subprocess.run([sys.executable, "-c", f"import pandas, {names}"], check=True)

    ours = importing("scipy.special, scipy.sparse.csgraph, harness.reporting.files, harness.reporting.terminal")
    peers = {"Matplotlib, scipy.stats": importing("matplotlib.figure, scipy.stats, jinja2, rich.console")}
    race("imports of a report", ours=ours, peers=peers, rounds=3)
