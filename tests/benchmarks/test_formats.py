"""Loading and writing files. HARNESS_BENCHMARK_EDGES sets the size of the edge lists."""

import os
import subprocess
import sys

import numpy as np
import pytest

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


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
def test_reading_an_edge_list(race, edge_list):
    """Each side is a whole process, which also tells its peak memory."""
    peaks = {}

    def read(library, call):
        code = f"import sys, {library}; {call}; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        peaks[library] = int(subprocess.check_output([sys.executable, "-c", code, edge_list])) // 1024

    theirs = "networkx.read_edgelist(sys.argv[1], data=[('weight', float)])"
    race(
        f"read {EDGES:,} edges, {edge_list.stem}",
        ours=lambda: read("harness", "harness.read_graph(sys.argv[1])"),
        peers={"networkx.read_edgelist": lambda: read("networkx", theirs)},
        rounds=1,
    )
    print(f"{edge_list.stem}: {peaks['harness']:,} MB against networkx's {peaks['networkx']:,} MB")
    assert EDGES < 10_000_000 or peaks["harness"] < peaks["networkx"] / 3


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
