"""An embedding, compressed by a stacked autoencoder, then a classifier of known genes against negatives.

This is the framework of "Predicting the Disease Genes of Multiple Sclerosis Based on Network Representation Learning"
(2020). ``layers`` gives the encoder's widths, such as 256-128-64, or none.
"""

import re
from typing import Literal

import numpy as np

import harness
from harness import Floats, Graph, Ints, note, ranker, serial_blas

from ._checks import require, require_count
from ._classifiers import CLASSIFIERS

DIMENSIONS, LAYERS, EPOCHS = 512, "256-128-64", 5
WALKS, LENGTH, WINDOW = 10, 40, 5


def node2vec_codes(
    graph: Graph,
    *,
    seed: int,
    dimensions: int = DIMENSIONS,
    layers: int | str = LAYERS,
    epochs: int = EPOCHS,
    p: float = 20.0,
    q: float = 0.01,
    walks: int = WALKS,
    length: int = LENGTH,
    window: int = WINDOW,
) -> Floats:
    widths = _widths(layers, dimensions, epochs)
    vectors = harness.node2vec(
        graph, seed=seed, dimensions=dimensions, walks=walks, length=length, window=window, p=p, q=q
    )
    return harness.autoencode(vectors, widths, seed=seed, epochs=epochs)


def deepwalk_codes(
    graph: Graph,
    *,
    seed: int,
    dimensions: int = DIMENSIONS,
    layers: int | str = LAYERS,
    epochs: int = EPOCHS,
    walks: int = WALKS,
    length: int = LENGTH,
    window: int = WINDOW,
) -> Floats:
    from .deepwalk import deepwalk

    widths = _widths(layers, dimensions, epochs)
    vectors = deepwalk(graph, seed=seed, dimensions=dimensions, walks=walks, length=length, window=window)
    return harness.autoencode(vectors, widths, seed=seed, epochs=epochs)


def line_codes(
    graph: Graph,
    *,
    seed: int,
    dimensions: int = DIMENSIONS,
    layers: int | str = LAYERS,
    epochs: int = EPOCHS,
    samples: int = 500,
) -> Floats:
    widths = _widths(layers, dimensions, epochs)
    vectors = harness.line(graph, seed=seed, dimensions=dimensions, samples=samples)
    return harness.autoencode(vectors, widths, seed=seed, epochs=epochs)


@ranker("line-sae-svm", prepare=line_codes)
@ranker("deepwalk-sae-svm", prepare=deepwalk_codes)
@ranker("node2vec-sae-svm", prepare=node2vec_codes)
def classify(
    graph: Graph,
    known: Ints,
    *,
    seed: int,
    negatives: Ints,
    prepared: Floats,
    classifier: Literal["svm", "logistic", "forest"] = "svm",
) -> Floats:
    if not len(negatives):  # Every gene is known, so there is nothing to learn, and nothing to rank.
        return np.zeros(len(graph))
    training, labels = np.concatenate([known, negatives]), np.repeat([1, 0], [len(known), len(negatives)])
    with serial_blas():
        return CLASSIFIERS[classifier](prepared, training, labels, seed)


def _widths(layers: int | str, dimensions: int, epochs: int) -> list[int]:
    """The encoder's widths, checked before the embedding is paid for."""
    require_count("epochs", epochs)
    text = str(layers).strip().lower()
    valid = re.fullmatch(r"none|[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})*", text)
    require(bool(valid), "layers", f'"{layers}"', "widths such as 256-128-64, or none")
    widths = [] if text == "none" else [int(width) for width in text.split("-")]
    if wide := [str(width) for width in widths if width >= dimensions]:
        note(f"layers of width {', '.join(wide)} left out, since they would not compress {dimensions} dimensions")
    return [width for width in widths if width < dimensions]
