import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from harness import Modules, lfr, modularity
from harness.scoring.metrics import compare


def noisy_labels(n, modules):
    rng = np.random.default_rng(0)
    truth = rng.integers(modules, size=n)
    return np.where(rng.random(n) < 0.3, rng.integers(modules, size=n), truth), truth


def with_scikit_learn(found, truth):
    linear_sum_assignment(metrics.cluster.contingency_matrix(truth, found), maximize=True)
    for score in (
        metrics.adjusted_mutual_info_score,
        metrics.normalized_mutual_info_score,
        metrics.adjusted_rand_score,
    ):
        score(truth, found)


@pytest.mark.parametrize(("n", "modules"), [(2000, 40), (100_000, 2000)])
def test_all_metrics(race, n, modules):
    labels = noisy_labels(n, modules)

    def ours():
        return compare(*map(Modules.from_labels, labels))

    ours()
    peers = {"scikit-learn and SciPy (mapping, AMI, NMI and ARI only)": lambda: with_scikit_learn(*labels)}
    race(f"all metrics, {n:,} nodes in {modules:,} modules", ours=ours, peers=peers, rounds=3)


@pytest.mark.parametrize("n", [100_000])
def test_modularity(race, n):
    made = lfr(n=n, k=20, maxk=50, muw=0.3)
    labels, theirs = made.truth.labels, made.graph.to_igraph()
    peers = {"igraph": lambda: theirs.modularity(labels.tolist(), weights="weight")}
    race(f"modularity, {n:,} nodes", ours=lambda: modularity(made.graph, labels), peers=peers, rounds=3)
