"""The settings of `lfr-hard`, from networkit's generator."""

from harness import Dataset, Graph, Modules, dataset

SETTINGS = [
    (1000, 20, 10, 50, 0.70),
    (1000, 20, 10, 50, 0.75),
    (1000, 20, 20, 100, 0.70),
    (2000, 10, 20, 100, 0.50),
    (2000, 10, 20, 100, 0.60),
    (5000, 20, 20, 100, 0.70),
    (5000, 20, 20, 100, 0.75),
]


def generate(*, seed: int, n: int, k: int, minc: int, maxc: int, mu: float) -> Dataset:
    """An LFR graph from networkit."""
    import networkit

    networkit.setNumberOfThreads(1)
    networkit.setSeed(seed, False)
    generator = networkit.generators.LFRGenerator(n)
    generator.generatePowerlawDegreeSequence(k, 50, -2)
    generator.generatePowerlawCommunitySizeSequence(minc, maxc, -1)
    generator.setMu(mu)
    graph = Graph.from_edges(generator.generate().iterEdges(), nodes=range(n))
    return Dataset(graph, Modules.from_labels(generator.getPartition().getVector()))


for n, k, minc, maxc, mu in SETTINGS:
    defaults = {"n": n, "k": k, "minc": minc, "maxc": maxc, "mu": mu}
    name = f"networkit-{n}{'-small' if maxc == 50 else ''}-{mu:.2f}"
    dataset(name, suites=["networkit"], planted=True, defaults=defaults)(generate)
