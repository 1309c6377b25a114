import pytest

from harness import block_model, lfr
from harness.core.threads import thread_count

SETTING = {"k": 20, "maxk": 50, "mu": 0.3, "minc": 20, "maxc": 100}


def networkit_lfr(n):
    networkit = pytest.importorskip("networkit")
    networkit.setNumberOfThreads(thread_count())
    networkit.setSeed(0, False)
    generator = networkit.generators.LFRGenerator(n)
    generator.generatePowerlawDegreeSequence(SETTING["k"], SETTING["maxk"], -2)
    generator.generatePowerlawCommunitySizeSequence(SETTING["minc"], SETTING["maxc"], -1)
    generator.setMu(SETTING["mu"])
    return generator.generate()


@pytest.fixture(autouse=True)
def _compiled():
    lfr(n=1000, **SETTING, weighted=True, directed=True)
    lfr(n=1000, **SETTING)


@pytest.mark.sizes(10_000, 100_000, 1_000_000)
def test_lfr(race, size):
    race("`lfr`", "nodes", ours=lambda: lfr(n=size, **SETTING), peers={"networkit": lambda: networkit_lfr(size)})


@pytest.mark.sizes(100_000, 1_000_000, 10_000_000)
def test_weighted_directed_lfr_per_edge(race, size):
    """A directed graph has twice the edges of an undirected one with the same n and k, so it gets half the nodes."""
    race(
        "`lfr`, weighted and directed",
        "edges",
        ours=lambda: lfr(n=size // 20, **SETTING, weighted=True, directed=True),
        peers={"`lfr`, neither": lambda: lfr(n=size // 10, **SETTING)},
    )


@pytest.mark.sizes(10_000, 100_000, 1_000_000)
def test_block_model(race, size):
    race("`block_model`", "nodes", ours=lambda: block_model(n=size, **SETTING), peers={})
