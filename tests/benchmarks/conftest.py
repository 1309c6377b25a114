"""Each case times the harness and its peers in one run. The ratios are printed at the end, as a Markdown table."""

from time import perf_counter

import numpy as np
import pytest

import harness
from harness.core.threads import core_count
from harness.embedding.walks import Walks

LONG_SECONDS = 5
"""A call that takes longer than this is measured once, since warming up and noise hardly matter to it."""

RESULTS = pytest.StashKey[list]()


def seconds(call):
    start = perf_counter()
    call()
    return perf_counter() - start


def best_of(call, rounds):
    first = seconds(call)
    return first if first > LONG_SECONDS else min(first, *(seconds(call) for _ in range(rounds)))


@pytest.fixture
def race(benchmark, request):
    """A peer is a call, or its seconds if several cases of this run share it."""

    def run(name, *, ours, peers, rounds=3, warm_up=True):
        if warm_up:  # Compiles.
            ours()
        benchmark.pedantic(ours, rounds=rounds)
        own = benchmark.stats.stats.min
        times = {peer: best_of(call, rounds) if callable(call) else call for peer, call in peers.items()}
        benchmark.extra_info.update(peers=times, ratios={peer: time / own for peer, time in times.items()})
        request.config.stash.setdefault(RESULTS, []).append((name, own, times))

    return run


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

    def peers(graph):
        names = np.array(graph.nodes, object)
        corpus = [names[walk].tolist() for batch in Walks.on(graph, seed=0).batches() for walk in batch]
        shape = {"sg": 1, "vector_size": 128, "window": 10, "epochs": 1, "min_count": 0, "workers": core_count()}
        return {"gensim's skip-gram alone": seconds(lambda: Word2Vec(corpus, **shape))}

    return peers


@pytest.fixture(scope="session")
def gensim_on_parkinson(gensim_alone, parkinson):
    return gensim_alone(parkinson)


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.write_line("| case | harness (s) | peer | peer (s) | times as fast |\n|---|--:|---|--:|--:|")
    for name, own, times in config.stash.get(RESULTS, []):
        for peer, time in times.items() or [("", None)]:
            against = f"{time:.3g} | {time / own:.3g}" if time else " | "
            terminalreporter.write_line(f"| {name} | {own:.3g} | {peer} | {against} |")
