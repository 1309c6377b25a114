"""node2vec, linkage and the tree cut, on the Parkinson's network and on graphs a tenth and ten times its size."""

import shutil
import subprocess
import sys

import numpy as np

import harness
from harness.formats.tables import write_table

R_SCRIPT = """
points <- as.matrix(read.table(commandArgs(TRUE)[1]))
distances <- dist(points)
invisible(dynamicTreeCut::cutreeDynamic(hclust(distances, "average"), distM = as.matrix(distances),
    minClusterSize = 20, deepSplit = 2, pamRespectsDendro = FALSE, verbose = 0))
"""


def embed_command(graph, folder):
    write_table(
        folder / "edges.tsv", ["source", "target"], zip(*(ends.tolist() for ends in graph.edges()[:2]), strict=True)
    )
    words = [sys.executable, "-m", "harness", "embed", folder / "edges.tsv", "--out", folder / "vectors.txt"]
    return lambda: subprocess.run(words, check=True)


def test_embed_command(race, parkinson, gensim_on_parkinson, tmp_path):
    race("`harness embed`, Parkinson's network", ours=embed_command(parkinson, tmp_path), peers=gensim_on_parkinson)


def test_node2vec_small(race, gensim_alone):
    graph = harness.lfr(n=1000, k=20, maxk=100, mu=0.4).graph
    race("`node2vec`, 1,000 nodes", ours=lambda: harness.node2vec(graph), peers=gensim_alone(graph))


def test_linkage_and_cut(race, parkinson, tmp_path):
    import fastcluster

    points = harness.node2vec(parkinson)
    peers = {"fastcluster, linkage alone": lambda: fastcluster.linkage(points, "average")}
    if shutil.which("Rscript"):
        np.savetxt(tmp_path / "points", points, fmt="%.6g")
        (tmp_path / "cut.R").write_text(R_SCRIPT)
        peers["R, dynamicTreeCut"] = lambda: subprocess.run(["Rscript", "cut.R", "points"], cwd=tmp_path, check=True)
    race(
        "linkage and cut, Parkinson's network",
        ours=lambda: harness.cut_tree(harness.average_linkage(points)),
        peers=peers,
    )


def test_n2v_hc_on_100_000_nodes_within_4_gb(tmp_path):
    sizes = {"n": 100_000, "k": 20, "maxk": 100, "muw": 0.4, "minc": 20, "maxc": 200, "directed": False}
    keys = {"methods": "n2v-hc", "datasets": "lfr-2000", "set": {"lfr-2000": sizes}, "seeds": 1}
    row = harness.run(**keys, memory=4, fresh=True, out=tmp_path).iloc[0]
    print(f"\n{row.seconds:.0f} s on one thread, {row.peak_mb:.0f} MB, micro-F1 {row.micro_f1:.3f}")
    assert row.status == "ok"
    assert "matrix-free" in row.note
