"""Whole commands and public functions, beside what a user would otherwise write, at three sizes."""

import subprocess
import sys
from functools import cache

import pytest

import harness

SCRIPTS = {
    "cluster": """
import igraph, leidenalg
graph = igraph.Graph.Read_Ncol("bare.txt", directed=False)
found = leidenalg.find_partition(graph, leidenalg.ModularityVertexPartition).membership
open("theirs.tsv", "w").writelines(f"{node}\\t{module}\\n" for node, module in zip(graph.vs["name"], found))
""",
    "score": """
import pandas
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
both = pandas.read_csv("found.tsv", sep="\\t").merge(pandas.read_csv("graph/truth.tsv", sep="\\t"), on="node")
linear_sum_assignment(metrics.cluster.contingency_matrix(both.module_x, both.module_y), maximize=True)
for metric in (metrics.adjusted_mutual_info_score, metrics.normalized_mutual_info_score, metrics.adjusted_rand_score):
    metric(both.module_x, both.module_y)
""",
    "generate": """
import sys, networkit
generator = networkit.generators.LFRGenerator(int(sys.argv[1]))
generator.generatePowerlawDegreeSequence(12, 40, -2)
generator.generatePowerlawCommunitySizeSequence(20, 60, -1)
generator.setMu(0.3)
networkit.writeGraph(generator.generate(), "theirs.txt", networkit.Format.EdgeListTabZero)
""",
}
PEERS = {
    "cluster": "an igraph and leidenalg script",
    "score": "a scikit-learn script",
    "generate": "a networkit script",
}
SHAPE = {"k": 12, "maxk": 40, "mu": 0.3, "minc": 20, "maxc": 60}

sizes = pytest.mark.parametrize("size", [200, 5_000, 50_000])


@cache
def made(size):
    return harness.lfr(n=size, seed=77, **SHAPE)


@sizes
@pytest.mark.parametrize("name", SCRIPTS)
def test_command(race, command, tmp_path, name, size):
    harness.generate(n=size, seed=77, out=tmp_path / "graph", **SHAPE)
    harness.cluster(made(size).graph, "label-propagation", out=tmp_path / "found.tsv")
    (tmp_path / "bare.txt").write_text((tmp_path / "graph" / "edges.tsv").read_text().partition("\n")[2])
    words = {
        "cluster": ["bare.txt", "--method", "leiden", "--out", "ours.tsv"],
        "score": ["found.tsv", "graph/truth.tsv"],
        "generate": [
            "lfr",
            f"--n={size}",
            *(f"--{key}={value}" for key, value in SHAPE.items()),
            "--out=o",
            "--overwrite",
        ],
    }
    script = [sys.executable, "-c", SCRIPTS[name], str(size)]
    peers = {PEERS[name]: lambda: subprocess.run(script, cwd=tmp_path, check=True)}
    race(f"`harness {name}`, {size:,} nodes", ours=lambda: command(name, *words[name]), peers=peers, rounds=1)


@sizes
def test_cluster_function(race, size):
    from cdlib import algorithms

    graph = made(size).graph.to_networkx()
    peers = {"cdlib": lambda: algorithms.leiden(graph)}
    race(
        f"`cluster(networkx graph, leiden)`, {size:,} nodes",
        ours=lambda: harness.cluster(graph, "leiden"),
        peers=peers,
        rounds=1,
    )


@pytest.mark.parametrize("seeds", [5, 50])
def test_report(race, command, seeds):
    command(
        "run", "--methods", "louvain,mcl,mcode,label-propagation", "--datasets", "lfr", "--seeds", seeds, "--out", "run"
    )
    race(f"`harness report`, {16 * seeds} jobs", ours=lambda: command("report", "run"), peers={}, rounds=1)


def test_first_run(race, command, tmp_path):
    """With nothing compiled, against the same command afterwards."""
    harness.generate(n=1000, out=tmp_path / "graph", **SHAPE)
    words, cold = ["cluster", "graph", "--out", "found.tsv"], {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    peers = {"its next run": lambda: command(*words, env=cold)}
    race("the first `harness cluster`", ours=lambda: command(*words, env=cold), peers=peers, rounds=1, warm_up=False)
