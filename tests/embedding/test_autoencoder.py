from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree

from harness import InputError, autoencode
from harness.embedding.autoencoder import backpropagate


def test_the_gradient_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    network = [(random.normal(size=shape), random.normal(size=shape[1])) for shape in pairwise([5, 4, 2, 4, 5])]
    slopes, spare = ([(weights * 0, bias * 0) for weights, bias in network] for _ in range(2))
    batch = random.normal(size=(7, 5))
    loss = backpropagate(network, batch, slopes)
    for layer, slope in zip(network, slopes, strict=True):
        for values, expected in zip(layer, slope, strict=True):
            for at in np.ndindex(values.shape):
                values[at] += 1e-7
                assert (backpropagate(network, batch, spare) - loss) / 1e-7 == pytest.approx(expected[at], 1e-3, 1e-4)
                values[at] -= 1e-7


def test_the_code_keeps_the_factors_and_drops_the_noise():
    random = np.random.default_rng(0)
    factors = random.normal(size=(1000, 3))
    points = factors @ random.normal(size=(3, 40)) + random.normal(size=(1000, 40)) / 2
    codes = autoencode(points, [32, 16, 3], epochs=30)
    # The code may bend the factors, so read them back from the nearest other point.
    nearest = KDTree(codes).query(codes, 2)[1][:, 1]
    assert (((factors - factors[nearest]) ** 2).mean(axis=0) < 0.1).all()
    assert (codes == autoencode(points, [32, 16, 3], epochs=30)).all()


def test_without_layers_the_columns_are_only_standardised():
    assert autoencode([[1, 5], [3, 5]], []).tolist() == [[-1, 0], [1, 0]]


@pytest.mark.parametrize(("points", "layers"), [([[np.nan]], [1]), ([1, 2], [1]), ([[1]], [0])])
def test_bad_input_is_refused(points, layers):
    with pytest.raises(InputError):
        autoencode(points, layers)
