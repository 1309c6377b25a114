from collections import Counter

import numpy as np
from scipy.stats import chisquare

from harness.synthetic.wiring import wire


def wired(degrees, rng):
    size = len(degrees)
    ends = wire(np.arange(size), np.array([0, size]), np.array(degrees), None, np.zeros(size, np.int64), rng)
    return sorted(map(tuple, np.sort(ends, axis=0).T.tolist()))


def test_all_70_graphs_of_six_nodes_of_degree_2_are_about_equally_likely():
    rng = np.random.default_rng(0)
    seen = Counter(tuple(wired([2] * 6, rng)) for _ in range(2100))
    assert len(seen) == 70  # 60 hexagons and 10 pairs of triangles.
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_degrees_that_only_the_complete_graph_has():
    assert wired([11] * 12, np.random.default_rng(0)) == [(a, b) for a in range(12) for b in range(a + 1, 12)]


def test_degrees_that_no_graph_has_still_end():
    assert wired([5, 5, 0], np.random.default_rng(0)) == [(0, 1)]
