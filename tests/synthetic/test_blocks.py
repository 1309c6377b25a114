import numpy as np
import pytest

from harness import InputError, block_model
from harness.plugins.registry import load_registry

SETTING = {"n": 3000, "k": 12, "maxk": 60, "mu": 0.4}


def internal_degrees(made):
    (sources, targets, _), labels = made.graph.edges(), made.truth.labels
    return 2 * np.bincount(labels[sources], labels[sources] == labels[targets]) / made.truth.sizes


@pytest.mark.parametrize("mu", [0, 0.4, 1])
def test_degree_mixing_and_sizes_are_as_asked(mu):
    made = block_model(**SETTING | {"mu": mu})
    assert made.graph.degrees.mean() == 12
    assert internal_degrees(made) @ made.truth.sizes / 36_000 == pytest.approx(1 - mu)
    assert made.info["realised"]["mu"] == mu
    assert 20 <= made.truth.sizes.min() < made.truth.sizes.max() <= 200
    assert made.graph.degrees.var() > 3 * 12  # With equal propensities, the variance would be the mean.


def test_spread_makes_densities_unequal():
    even, uneven = (internal_degrees(block_model(**SETTING, minc=100, spread=spread)) for spread in (1, 5))
    assert even.max() / even.min() < 1.5
    assert 3 < uneven.max() / uneven.min() < 6


def test_a_seed_fixes_the_graph_and_ids_tell_nothing():
    first, again, other = (block_model(**SETTING, seed=seed) for seed in (1, 1, 2))
    assert first.graph.digest == again.graph.digest != other.graph.digest
    assert (np.diff(first.truth.labels) == 0).mean() < 0.1


@pytest.mark.parametrize(
    ("change", "message"),
    [({"minc": 3, "maxc": 4}, "no room"), ({"spread": 0}, "spread is 0"), ({"minc": 700, "maxc": 701}, "Lower minc")],
)
def test_impossible_parameters_are_named(change, message):
    with pytest.raises(InputError, match=message):
        block_model(**SETTING | change)


@pytest.mark.parametrize(
    ("suite", "count"), [("lfr", 4), ("lfr-hard", 7), ("lfr-mixing", 8), ("lfr-overlap", 4), ("blocks", 4)]
)
def test_generated_suites_follow_their_parameters(suite, count):
    plugins = load_registry().suites()[suite]
    assert len(plugins) == count
    for plugin in plugins:
        setting = plugin.setting()
        made = plugin.call(**setting, seed=0)
        assert plugin.planted
        assert len(made.graph) == setting["n"]
        assert made.graph.directed == made.graph.weighted == (suite == "lfr")
        assert made.truth.overlapping == (suite == "lfr-overlap")
        assert made.info["realised"]["mu"] == pytest.approx(setting["mu"] or setting["muw"], abs=0.02)
