"""Loading and writing files. HARNESS_BENCHMARK_EDGES sets the size of the edge lists."""

import os
import subprocess
import sys

import networkx
import numpy as np
import pytest

from harness import read_graph
from harness.formats.tables import write_lines
from harness.formats.vectors import write_vectors

EDGES = int(os.environ.get("HARNESS_BENCHMARK_EDGES", 10_000_000))


@pytest.fixture(scope="module", params=["plain", "weighted"])
def edge_list(request, tmp_path_factory):
    """Random edges in random order among a tenth as many nodes, with ids such as gene123456."""
    rng = np.random.default_rng(0)
    form = "gene{}\tgene{}" + ("\t0.{}" if request.param == "weighted" else "")
    blocks = (rng.integers(1, EDGES // 10, (3, EDGES // 100)).tolist() for _ in range(100))
    path = tmp_path_factory.mktemp("formats") / f"{request.param}.tsv"
    write_lines(path, (line for block in blocks for line in map(form.format, *block)))
    return path


def test_reading_an_edge_list(race, edge_list):
    read_graph(edge_list)  # Compiles the hash table.
    race(
        f"read {EDGES:,} edges, {edge_list.stem}",
        ours=lambda: read_graph(edge_list),
        peers={"networkx.read_edgelist": lambda: networkx.read_edgelist(edge_list, data=[("weight", float)])},
        rounds=1,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
def test_the_memory_of_reading_an_edge_list(edge_list, record_property):
    def peak_mb(call):
        code = f"import sys; {call}; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        return int(subprocess.check_output([sys.executable, "-c", code, edge_list])) // 1024

    ours = peak_mb("import harness; harness.read_graph(sys.argv[1])")
    theirs = peak_mb("import networkx; networkx.read_edgelist(sys.argv[1], data=[('weight', float)])")
    record_property("peak MB", {"ours": ours, "networkx": theirs})
    print(f"{edge_list.stem}: {ours:,} MB against networkx's {theirs:,} MB")
    if EDGES < 10_000_000:
        pytest.skip("at this size the libraries outweigh the graph")
    assert ours < theirs / 3


def test_writing_vectors(race, tmp_path):
    from gensim.models import KeyedVectors

    vectors = np.random.default_rng(0).normal(size=(EDGES // 200, 128)).astype(np.float32)
    ids = [f"gene{i}" for i in range(len(vectors))]
    keyed = KeyedVectors(128)
    keyed.add_vectors(ids, vectors)
    race(
        f"write {len(ids):,} vectors",
        ours=lambda: write_vectors(ids, vectors, tmp_path / "ours.txt"),
        peers={"gensim": lambda: keyed.save_word2vec_format(str(tmp_path / "theirs.txt"))},
        rounds=3,
    )
