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


@pytest.mark.parametrize("n", [100_000, 1_000_000])
def test_lfr(race, n):
    peers = {"networkit": lambda: networkit_lfr(n)}
    race(f"LFR, {n:,} nodes", ours=lambda: lfr(n=n, **SETTING), peers=peers, rounds=3 if n < 10**6 else 1)


@pytest.mark.parametrize("n", [100_000, 1_000_000])
def test_weighted_directed_lfr_per_edge(race, n):
    """A directed graph has twice the edges of an undirected one with the same n and k, so it gets half the nodes."""
    race(
        f"weighted directed LFR, {n * 10:,} edges",
        ours=lambda: lfr(n=n // 2, **SETTING, weighted=True, directed=True),
        peers={"our unweighted undirected LFR": lambda: lfr(n=n, **SETTING)},
        rounds=3 if n < 10**6 else 1,
    )


@pytest.mark.parametrize("n", [100_000])
def test_block_model_grows_linearly(race, n):
    race(
        f"block model, {n * 10:,} nodes",
        ours=lambda: block_model(n=10 * n, **SETTING),
        peers={
            "ten graphs of a tenth the size": lambda: [block_model(n=n, **SETTING, seed=seed) for seed in range(10)]
        },
        rounds=1,
    )
