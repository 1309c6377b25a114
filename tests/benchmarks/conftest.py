"""Each case times the harness and its peers in one run. The ratios are printed at the end, as a Markdown table.

A test marked ``sizes(small, usual, tenfold)`` runs with each as ``size``, and fills the three columns of its row.
Where several cases share a cell, such as the kinds of graph, the table shows the one with the lowest ratio.
"""

import subprocess
import sys
from collections import defaultdict
from functools import cache
from time import perf_counter

import networkx as nx
import numpy as np
import pytest

import harness
from harness import Graph
from harness.core.threads import core_count
from harness.embedding.walks import Walks

LONG_SECONDS = 3
"""A call that takes longer than this is measured once, since warming up and noise hardly matter to it."""

SCALES = ("small", "usual", "tenfold")
KINDS = ("planted", "weighted-directed", "hubs", "components", "dense")
RESULTS = pytest.StashKey[dict]()


def pytest_configure(config):
    config.addinivalue_line("markers", "sizes(small, usual, tenfold): the values of `size`")
    config.addinivalue_line("markers", "long: takes many minutes, and is left out of the table")
    config.stash[RESULTS] = defaultdict(lambda: defaultdict(list))


def pytest_collection_modifyitems(items):
    """The table's order: commands, then methods and rankers, then the parts."""
    first = [f"test_{name}" for name in ("runner", "commands", "disease", "methods", "bp", "genes")]
    items.sort(key=lambda item: [*first, item.path.stem].index(item.path.stem))


def pytest_generate_tests(metafunc):
    if marker := metafunc.definition.get_closest_marker("sizes"):
        metafunc.parametrize("size", marker.args, ids=SCALES)
    if "kind" in metafunc.fixturenames:
        metafunc.parametrize("kind", KINDS)


def seconds(call):
    start = perf_counter()
    call()
    return perf_counter() - start


def best_of(call, rounds):
    first = seconds(call)
    return first if first > LONG_SECONDS else min(first, *(seconds(call) for _ in range(rounds)))


@pytest.fixture
def race(benchmark, request):
    """A peer is a call, or its seconds if it was timed otherwise in this run. ``once`` is for a slow case."""
    marker = request.node.get_closest_marker("sizes")
    column = marker.args.index(request.getfixturevalue("size")) if marker else 1
    sizes = " / ".join(f"{size:,}" for size in marker.args) if marker else ""

    def run(name, unit="", *, ours, peers, once=False):
        # The first call may compile, and tells how many more are affordable.
        first = LONG_SECONDS if once else seconds(ours)
        rounds = int(np.clip(LONG_SECONDS / first, 1, 9))
        benchmark.pedantic(ours, rounds=rounds)
        own = benchmark.stats.stats.min if once else min(benchmark.stats.stats.min, first)
        times = {peer: best_of(call, rounds) if callable(call) else call for peer, call in peers.items()}
        benchmark.extra_info.update(own=own, peers=times)
        for peer, time in times.items() or [("", np.inf)]:
            request.config.stash[RESULTS][name, f"{sizes} {unit}".strip(), peer][column].append((time / own, own))

    return run


def pytest_terminal_summary(terminalreporter, config):
    def cell(cases):
        ratio, own = min(cases, key=lambda case: (case[0], -case[1]))
        time = f"{own:.0f} s" if own >= 10 else f"{own:.2g} s" if own >= 0.1 else f"{1000 * own:.2g} ms"
        return time if ratio == np.inf else f"{time}, {ratio:.{0 if ratio >= 10 else 1 if ratio >= 3 else 2}f}×"

    terminalreporter.write_line("| case | input | peer | small | usual | ten times |\n|---|---|---|--:|--:|--:|")
    for row, columns in config.stash[RESULTS].items():
        cells = [cell(columns[column]) if column in columns else "" for column in range(len(SCALES))]
        terminalreporter.write_line(f"| {' | '.join([*row, *cells])} |")


@cache
def make(kind, size):
    """A graph unlike those that the methods were tuned on, and a sensible number of modules for it."""
    if kind == "hubs":
        return Graph.from_edges(nx.powerlaw_cluster_graph(size, 4, 0.5, seed=0).edges), 10
    if kind == "components":
        parts = [nx.connected_watts_strogatz_graph(25, 6, 0.2, seed=seed) for seed in range(size // 25)]
        return Graph.from_edges(nx.disjoint_union_all(parts).edges), len(parts)
    degree = min(size // 10, 60 if kind == "dense" else 15)
    mixing = {"muw": 0.4, "directed": True} if kind == "weighted-directed" else {"mu": 0.4}
    made = harness.lfr(n=size, k=degree, maxk=3 * degree, **mixing)
    return made.graph, len(made.truth)


@pytest.fixture
def graph(kind, size):
    return make(kind, size)[0]


@pytest.fixture
def k(kind, size):
    return make(kind, size)[1]


@pytest.fixture
def python(tmp_path):
    """Makes a call that runs Python with these words, in the folder where ``command`` runs."""
    return lambda *words: (
        lambda: subprocess.run([sys.executable, *map(str, words)], cwd=tmp_path, check=True, capture_output=True)
    )


@pytest.fixture(scope="session")
def parkinson(data):
    names = ("gene.edgelist", "network/eqtl.edgelist.indeSNP")
    edges = [line.split() for name in names for line in (data / "n2vhc" / "PD" / name).read_text().splitlines()]
    graph = harness.Graph.from_edges(edges)
    assert (len(graph), graph.edge_count) == (10_912, 111_038)
    return graph


@pytest.fixture(scope="session")
def gensim_alone():
    """Times skip-gram on every core, over walks that are already made and already lists."""
    from gensim.models import Word2Vec

    @cache
    def peers(graph):
        names = np.array(graph.nodes, object)
        corpus = [names[walk[walk >= 0]].tolist() for batch in Walks.on(graph, seed=0).batches() for walk in batch]
        shape = {"sg": 1, "vector_size": 128, "window": 10, "epochs": 1, "min_count": 0, "workers": core_count()}
        return {"gensim's skip-gram alone": seconds(lambda: Word2Vec(corpus, **shape))}

    return peers


@pytest.fixture(scope="session")
def gensim_on_parkinson(gensim_alone, parkinson):
    return gensim_alone(parkinson)
